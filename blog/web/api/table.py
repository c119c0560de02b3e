"""Every operation of the API. One that names no access needs a read-write token."""

from blog.content.media.library import MAX_BYTES
from blog.web.api import (
    categories,
    comments,
    discovery,
    drafts,
    indexing,
    links,
    maps,
    media,
    organising,
    posts,
<<<<<<< Updated upstream
    redirects,
=======
    series,
>>>>>>> Stashed changes
    suggestions,
)
from blog.web.api.core.operation import Operation as Op
from blog.web.guards import MEGABYTE

# Room for the longest post in Chinese, where JSON may spend six bytes on a character.
POST_BYTES = 32 * MEGABYTE
UPLOAD_BYTES = MAX_BYTES + MEGABYTE  # the largest file, and the form around it

SECTIONS: dict[str, list[Op]] = {
    "Posts": [
        Op("GET", "/posts", posts.list_posts, "anyone"),
        Op("POST", "/posts", posts.create_post, status=201, max_bytes=POST_BYTES),
        Op("GET", "/posts/{slug}", posts.read_post, "anyone"),
        Op("PATCH", "/posts/{slug}", posts.update_post, conditional=True, max_bytes=POST_BYTES),
        Op("DELETE", "/posts/{slug}", posts.trash_post, conditional=True),
        Op("POST", "/batch", posts.change_many),
        Op("GET", "/trash", posts.list_trash, "read"),
        Op("POST", "/trash/{id}/restore", posts.restore_post),
        Op("DELETE", "/trash/{id}", posts.delete_post),
        Op("DELETE", "/trash", posts.empty_trash),
    ],
    "Revisions and previews": [
        Op("GET", "/posts/{slug}/revisions", drafts.list_revisions, "read"),
        Op("GET", "/posts/{slug}/revisions/{id}", drafts.read_revision, "read"),
        Op(
            "POST",
            "/posts/{slug}/revisions/{id}/restore",
            drafts.restore_revision,
            conditional=True,
        ),
        Op("GET", "/posts/{slug}/preview", drafts.read_preview, "read"),
        Op("PUT", "/posts/{slug}/preview", drafts.share_preview),
        Op("DELETE", "/posts/{slug}/preview", drafts.revoke_preview),
    ],
    "Search and related posts": [
        Op("GET", "/search", discovery.search_posts, "anyone", slow=True),
        Op("GET", "/tags", discovery.list_tags, "anyone", slow=True),
        Op("GET", "/posts/{slug}/related", discovery.list_related, "anyone"),
        Op("GET", "/posts/{slug}/rules", discovery.list_rules, "read"),
        Op("PUT", "/posts/{slug}/rules/{other_slug}", discovery.set_rule),
        Op("DELETE", "/posts/{slug}/rules/{other_slug}", discovery.delete_rule),
        Op("POST", "/analyze", discovery.analyze, "read", max_bytes=POST_BYTES),
    ],
    "Series": [
        Op("GET", "/series", series.list_series, "anyone", slow=True),
        Op("POST", "/series", series.create_series, status=201),
        Op("GET", "/series/{id}", series.read_series, "anyone"),
        Op("PATCH", "/series/{id}", series.update_series, conditional=True),
        Op("DELETE", "/series/{id}", series.dissolve_series, conditional=True),
        Op("PUT", "/series/{id}/posts/{post_slug}", series.add_part),
        Op("DELETE", "/series/{id}/posts/{post_slug}", series.remove_part),
        Op("GET", "/posts/{slug}/series", series.read_post_series, "anyone"),
    ],
    "Categories and pins": [
        Op("GET", "/categories", categories.list_categories, "anyone"),
        Op("POST", "/categories", categories.create_category, status=201),
        Op("GET", "/categories/{slug}", categories.read_category, "anyone"),
        Op("PATCH", "/categories/{slug}", categories.update_category, conditional=True),
        Op("DELETE", "/categories/{slug}", categories.delete_category, conditional=True),
        Op("GET", "/categories/{slug}/posts", categories.list_members, "anyone"),
        Op("GET", "/categories/{slug}/pins", categories.list_pins, "read"),
        Op("PUT", "/categories/{slug}/pins/{post_slug}", categories.pin_post),
        Op("DELETE", "/categories/{slug}/pins/{post_slug}", categories.unpin_post),
        Op("POST", "/categories/{slug}/merge", categories.merge_category, conditional=True),
        Op("POST", "/categories/{slug}/split", organising.split_category, status=202),
        Op("POST", "/categories/{slug}/release", categories.release_category, conditional=True),
        Op("GET", "/posts/{slug}/placement", categories.explain_placement, "read"),
    ],
    "Suggestions and news": [
        Op("GET", "/categories/{slug}/suggestions", suggestions.read_suggestions, "read"),
        Op("GET", "/categories/{slug}/doubtful", suggestions.list_close_calls, "read"),
        Op("GET", "/categories/{slug}/refusals", suggestions.list_refusals, "read"),
        Op("PUT", "/categories/{slug}/refusals/{post_slug}", suggestions.refuse_post),
        Op("DELETE", "/categories/{slug}/refusals/{post_slug}", suggestions.allow_post),
        Op("GET", "/category-news", suggestions.list_news, "read"),
        Op("POST", "/category-news/{id}/keep", suggestions.keep_old_category),
        Op("DELETE", "/category-news/{id}", suggestions.dismiss_news),
    ],
    "Map and hierarchy": [
        Op("GET", "/map", maps.read_map, "anyone", slow=True),
        Op("GET", "/hierarchy", maps.read_hierarchy, "read"),
        Op("GET", "/categories/{slug}/hierarchy", maps.read_category_hierarchy, "read"),
    ],
    "Steering": [
        Op("GET", "/steering", organising.read_steering, "read"),
        Op("PATCH", "/steering", organising.update_steering),
        Op("PUT", "/ignored-words/{word}", organising.ignore_word),
        Op("DELETE", "/ignored-words/{word}", organising.heed_word),
        Op("POST", "/proposals", organising.propose, status=202),
        Op("POST", "/jobs/{id}/apply", organising.apply_proposal),
        Op("POST", "/undo", organising.undo),
    ],
    "Index and jobs": [
        Op("GET", "/index", indexing.read_index, "read"),
        Op("POST", "/index", indexing.refit, status=202),
        Op("GET", "/jobs", indexing.list_jobs, "read"),
        Op("GET", "/jobs/{id}", indexing.read_job, "read"),
    ],
    "Links and redirects": [
        Op("GET", "/links", links.list_broken_links, "read"),
        Op("POST", "/links/repair", links.repair_link),
        Op("POST", "/links/repair-sure", links.repair_sure_links),
        Op("GET", "/posts/{slug}/links", links.read_links_to_post, "read"),
        Op("GET", "/not-found", links.list_not_found, "read"),
        Op("DELETE", "/not-found", links.clear_not_found),
        Op("GET", "/redirects", redirects.list_redirects, "read"),
        Op("POST", "/redirects", redirects.create_redirect, status=201),
        Op("GET", "/redirects/{id}", redirects.read_redirect, "read"),
        Op("PATCH", "/redirects/{id}", redirects.update_redirect, conditional=True),
        Op("DELETE", "/redirects/{id}", redirects.delete_redirect, conditional=True),
    ],
    "Media": [
        Op("GET", "/media", media.list_media, "read"),
        Op("POST", "/media", media.upload_media, status=201, max_bytes=UPLOAD_BYTES),
        Op("GET", "/media/{id}", media.read_media, "read"),
        Op("PATCH", "/media/{id}", media.update_media, conditional=True),
        Op("DELETE", "/media/{id}", media.delete_media, conditional=True),
        Op("GET", "/media/{id}/posts", media.list_media_uses, "read"),
    ],
    "Comments": [
        Op("GET", "/posts/{slug}/comments", comments.list_post_comments, "anyone"),
        Op("GET", "/comments", comments.list_comments, "read"),
        Op("DELETE", "/comments", comments.delete_comments),
        Op("GET", "/comments/{id}", comments.read_comment, "read"),
        Op("PATCH", "/comments/{id}", comments.moderate_comment, conditional=True),
        Op("DELETE", "/comments/{id}", comments.delete_comment, conditional=True),
        Op("POST", "/comments/{id}/replies", comments.reply_to_comment, status=201),
    ],
}
OPERATIONS = [operation for section in SECTIONS.values() for operation in section]
