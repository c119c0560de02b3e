"""Every address under /admin/categories."""

from blog.web.admin.studio import category, diagnostics, frame, names, overview, placing, reorganise

ROUTES = [
    *overview.ROUTES,
    *category.ROUTES,
    *names.ROUTES,
    *placing.ROUTES,
    *reorganise.ROUTES,
    *diagnostics.ROUTES,
    *frame.ROUTES,
]
