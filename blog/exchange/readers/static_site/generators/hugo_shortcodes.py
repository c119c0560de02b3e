"""Whether a Hugo site's own shortcode shows the text inside it, judged by its template."""

import re
from collections import Counter

from blog.exchange.readers.static_site.tree import Tree

_PRINTS_INNER = re.compile(r"\{\{(?!-?\s*(?:if\b|/\*))[^{}]*\.Inner")
_ASSIGNMENT = re.compile(r"\{\{-?\s*(\$\w+)\s*:=[^{}]*\}\}")
_PREVIEW_ONLY = re.compile(
    r"IsServer|IsDevelopment|IsProduction|BuildDrafts|\.Environment|if false", re.IGNORECASE
)


def hides(tree: Tree, themes: list[str], shortcode: str) -> bool | None:
    """None if neither the site nor one of its themes defines the shortcode."""
    names = (
        f"{home}layouts/{folder}/{shortcode}.html"
        for home in ("", *(f"themes/{theme}/" for theme in themes))
        for folder in ("shortcodes", "_shortcodes")
    )
    if not (found := tree.existing(*names)):
        return None
    template = tree.text(found[0])
    return ".Inner" in template and not _shows_inner(template)


def _shows_inner(template: str) -> bool:
    live = re.sub(r"<!--.*?(?:-->|\Z)", "", template, flags=re.DOTALL)
    uses = Counter(re.findall(r"\$\w+", live))
    printed = _ASSIGNMENT.sub(lambda found: found[0] if uses[found[1]] > 1 else "", live)
    return bool(_PRINTS_INNER.search(printed)) and not _PREVIEW_ONLY.search(live)
