"""The editor's state: a post as it is saved, and the form that edits it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import Connection
from starlette.responses import Response

from blog.content.categories import records as categories
from blog.content.posts import autosaves, manuscript, previews, reading, related, revisions
from blog.content.posts.manuscript import Manuscript
from blog.content.posts.reading import Post
from blog.errors import NotFound
from blog.web.admin.access import AdminVisit
from blog.web.admin.editor.form import PostForm
from blog.web.admin.media import LIMITS
from blog.web.reader import stylesheet


@dataclass(frozen=True, slots=True)
class EditorState:
    post: Post | None  # None until it is first saved
    saved: Manuscript
    form: PostForm

    @classmethod
    def load(cls, visit: AdminVisit, conn: Connection, post_id: int | None) -> Self:
        zone = visit.settings.zone
        if post_id is None:
            is_page = visit.query.get("kind") == "page"
            blank = Manuscript(kind="page", comments_open=False) if is_page else Manuscript()
            return cls(None, blank, PostForm.of(blank, None, {}, zone))
        post = reading.by_id(conn, post_id)
        saved = manuscript.of(post, reading.body(conn, post))
        rules = {other.id: rule for other, rule in related.rules(conn, post.id)}
        return cls(post, saved, PostForm.of(saved, post.version, rules, zone))

    @classmethod
    def receive(cls, visit: AdminVisit) -> Self:
        """The state for a submitted form. If its post has been deleted, it becomes a new post."""
        with visit.db.read() as conn:
            editing = blank = cls.load(visit, conn, None)
            with suppress(NotFound):
                editing = (
                    cls.load(visit, conn, visit.params["id"]) if "id" in visit.params else blank
                )
        form = editing.form.as_sent(visit.form)
        if editing.post is None:
            form = replace(form, loaded=blank.form.loaded, version=None)
        return replace(editing, form=form)

    @property
    def post_id(self) -> int | None:
        return self.post.id if self.post else None

    @property
    def path(self) -> str:
        return f"/admin/posts/{self.post_id or 'new'}"

    def autosave(self, conn: Connection) -> None:
        self.forget_autosave(conn)
        if self.form.changed:
            kept = {**self.form.values, **self.form.hidden}
            autosaves.keep(conn, self.form.editor, self.post_id, kept)

    def forget_autosave(self, conn: Connection) -> None:
        autosaves.discard(conn, self.form.editor)
        autosaves.discard_unchanged(conn, self.form.resumed)

    def show(self, visit: AdminVisit, conn: Connection, **context: Any) -> Response:
        post, form = self.post, self.form
        others = [
            work
            for work in (autosaves.of_post(conn, post.id) if post else [])
            if work.editor != form.editor and work.stamp != form.resumed
        ]
        shown = [item.post.id for item in related.of_post(conn, post)] if post else []
        return visit.render(
            "admin/editor/page.html",
            editing=self,
            post=post,
            form=form,
            limits=LIMITS,
            preview_page=visit.fill("admin/editor/preview.html", styles=stylesheet.address(visit)),
            unsaved=others,
            categories=categories.everything(conn, owner=True),
            neighbours=reading.by_ids(conn, list(dict.fromkeys([*shown, *form.rules])), owner=True),
            preview_path=post and previews.path_of(conn, post.id),
            revisions=len(revisions.of_post(conn, post.id)) if post else 0,
            **context,
        )
