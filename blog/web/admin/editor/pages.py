"""Opening a post in the editor, and saving it. Whatever is refused comes back as it was typed."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.categories import records as categories
from blog.content.posts import autosaves, previews, reading, related, revisions, writing
from blog.content.posts.manuscript import Manuscript
from blog.content.posts.reading import Post
from blog.errors import BlogError, Conflict, Invalid, Stale, Unavailable
from blog.store.columns import now
from blog.web.admin.access import AdminVisit, action, page
from blog.web.admin.editor.form import slug_follows_title
from blog.web.admin.editor.state import EditorState
from blog.web.theme import minute

# What each button adds to the changed fields. "save" adds nothing.
_BUTTONS: dict[str, dict[str, Any]] = {
    "publish": {"status": "published"},
    "publish-now": {"status": "published", "published_at": None},
    "unpublish": {"status": "draft"},
    "private": {"status": "private"},
}
# These leave the text unsaved, so that using one never changes what readers see of it.
_ASIDES = ("share", "unshare", "trash", "restore")


def open_editor(visit: AdminVisit, conn: Connection) -> Response:
    editing = EditorState.load(visit, conn, visit.params.get("id"))
    for work in autosaves.of_post(conn, editing.post_id):
        if work.editor == visit.query.get("work"):
            # Under an id of its own, since the tab that began the work may still be open.
            typed = autosaves.form_of(conn, work) | {"editor": "", "resumed": work.stamp}
            editing = replace(editing, form=editing.form.as_sent(typed))
            return editing.show(visit, conn, resumed=work)
    return editing.show(visit, conn)


def save(visit: AdminVisit) -> Response:
    editing, button = EditorState.receive(visit), visit.field("do")
    if editing.post is None and "id" in visit.params:
        deleted = Conflict("This post has been deleted. Save again to keep your text as a new one.")
        return _hand_back(visit, editing, deleted)
    if editing.post and button in _ASIDES:
        return _aside(visit, editing, editing.post, button)
    try:
        fields = editing.form.changed_fields(visit.settings.zone) | _BUTTONS.get(button, {})
        _check_category(visit, editing.form.changed)
        post = _store(visit, editing, fields)
    except Stale:
        return _clash(visit, editing)
    except Unavailable:
        raise  # nothing can be written, not even an autosave; the browser still holds the text
    except BlogError as error:
        return _hand_back(visit, editing, error)
    rules = editing.form.changed_rules
    with visit.db.write(public=bool(rules)) as conn:
        for other in reading.by_ids(conn, list(rules.keys() - {post.id}), owner=True):
            related.set_rule(conn, post.id, other.id, rules[other.id])
        editing.forget_autosave(conn)
    return visit.done(f"/admin/posts/{post.id}", _outcome(visit, editing.post, post))


def discard(visit: AdminVisit) -> Response:
    with visit.db.write(public=False) as conn:
        for editor in visit.form.getlist("editor"):
            autosaves.discard(conn, str(editor))
    path = f"/admin/posts/{visit.params['id']}" if "id" in visit.params else "/admin/posts"
    return visit.done(path, "The unsaved work is discarded.")


def _check_category(visit: AdminVisit, changed: dict[str, str]) -> None:
    """Refuse a category that has gone since the form loaded, rather than make it anew."""
    if (name := changed.get("category")) and not changed.get("new_category", "").strip():
        with visit.db.read() as conn:
            if categories.by_name(conn, name) is None:
                raise Invalid(f"“{name}” has been renamed or removed. Choose again.", "category")


def _store(visit: AdminVisit, editing: EditorState, fields: dict[str, Any]) -> Post:
    if editing.post is None:
        return writing.create(visit.db, replace(editing.saved, **fields))
    if not fields:
        return editing.post
    if slug_follows_title(editing.saved) and "slug" not in fields:
        fields["slug"] = ""
    return writing.edit(visit.db, editing.post.id, fields, editing.form.version)


def _clash(visit: AdminVisit, editing: EditorState) -> Response:
    """Handle a conflicting edit: keep this text as a revision, and let the next save win."""
    typed, kept = editing.form.values, None
    with visit.db.write(public=False) as conn:
        current = EditorState.load(visit, conn, editing.post_id)
        if editing.post and editing.form.changed.keys() & {"title", "body"}:
            text = Manuscript(typed["title"], typed["body"], editing.form.choice("format"))
            kept = revisions.keep(conn, editing.post.id, text, now(), "conflict")
    error = Stale("This post was changed somewhere else after you opened it here.")
    merged = replace(current, form=editing.form.on_top_of(current.form))
    return _hand_back(visit, merged, error, clash=kept)


def _aside(visit: AdminVisit, editing: EditorState, post: Post, button: str) -> Response:
    with visit.db.write(public=button in ("trash", "restore")) as conn:
        if button == "trash":
            writing.trash(conn, [post.id])
        elif button == "restore":
            writing.restore(conn, [post.id])
        else:
            (previews.share if button == "share" else previews.revoke)(conn, post.id)
        current = EditorState.load(visit, conn, post.id)
    # If the form was up to date, this change must not make its next save a conflict.
    form = (
        editing.form.on_top_of(current.form)
        if editing.form.version == post.version
        else editing.form
    )
    return _hand_back(visit, replace(current, form=form))


def _hand_back(
    visit: AdminVisit, editing: EditorState, refusal: BlogError | None = None, **context: object
) -> Response:
    visit.refusal = refusal
    with visit.db.write(public=False) as conn:
        editing.autosave(conn)
    with visit.db.read() as conn:
        return editing.show(visit, conn, **context)


def _outcome(visit: AdminVisit, before: Post | None, after: Post) -> str:
    was = before.status if before else "draft"
    if before and before.version == after.version:
        return "Saved."
    if after.status == "scheduled" and after.published_at:
        return f"Scheduled for {minute(visit.local(after.published_at))}."
    if after.status == "published":
        return "Updated." if was == "published" else "Published."
    if after.status == "private":
        return "Saved. Only you can see it."
    return "Draft saved." if was == "draft" else "It is a draft again, and hidden from readers."


ROUTES = [
    route
    for path in ("/posts/new", "/posts/{id:int}")
    for route in (page(path, open_editor), action(path, save), action(f"{path}/discard", discard))
]
