import tempfile
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from blog.content import redirects, settings
from blog.content.categories import records as categories
from blog.content.media import library
from blog.content.posts import comments, reading, related, tag_review, writing
from blog.content.posts.manuscript import Manuscript
from blog.errors import Conflict
from blog.exchange.export.writer import to_folder
from blog.exchange.importing.importer import import_path
from blog.indexer.command import catch_up
from blog.store.database import Database
from tests.exchange.exports import jsonl, picture

# Everything that the author wrote or decided, with names in place of ids.
CONTENT = [
    """SELECT kind, p.slug, title, status, published_at, updated_at, trashed_at, placed_by, c.name,
        suggestible, comments_open, lang, byline, cover, excerpt, feed_id, format, source, html
    FROM posts p JOIN post_bodies ON post_id = p.id LEFT JOIN categories c ON c.id = category_id
    ORDER BY p.id""",
    "SELECT name, slug, description, named_by FROM categories ORDER BY id",
    """SELECT feed_id, name, t.slug FROM post_tags JOIN tags t ON t.id = tag_id
    JOIN posts p ON p.id = post_id ORDER BY p.id, position""",
    """SELECT feed_id, c.status, c.created_at, c.by_owner, c.name, c.email, c.website, c.body,
        up.body
    FROM comments c JOIN posts p ON p.id = c.post_id LEFT JOIN comments up ON up.id = c.parent_id
    ORDER BY p.id, c.id""",
    """SELECT path, feed_id, name, target FROM redirects r LEFT JOIN posts p ON p.id = post_id
    LEFT JOIN categories c ON c.id = r.category_id ORDER BY path""",
    """SELECT a.feed_id, b.feed_id, rule FROM related_rules JOIN posts a ON a.id = post_id
    JOIN posts b ON b.id = other_id ORDER BY 1, 2""",
    "SELECT path, name, digest, alt FROM media ORDER BY id",
    "SELECT key, value FROM settings WHERE key != 'url' ORDER BY key",
]

awkward = [
    "no",
    "null",
    "~",
    "3.10",
    "a: b #c",
    "---",
    "\n---\n",
    "'\"",
    "{{ x }}",
    "{% raw %}",
    "{{< x >}}",
    "{{%",
    "\r\n",
    "\0",
    "\ufeff",
]
texts = st.lists(st.text(max_size=8) | st.sampled_from(awkward), max_size=4).map("".join)
names = st.sampled_from(["Bread", "Uncategorized", "no", "C++", "面包", "a, b"])
manuscripts = st.builds(
    Manuscript,
    title=texts,
    body=texts,
    format=st.sampled_from(["markdown", "html", "text"]),
    kind=st.sampled_from(["post", "post", "page"]),
    slug=st.sampled_from(["", "", "rye", "Rye", "index", "v1.2", "面包"]),
    status=st.sampled_from(["published", "draft", "private"]),
    published_at=st.none()
    | st.datetimes(datetime(1900, 1, 1), datetime(2999, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    tags=st.lists(names, max_size=3),
    byline=texts,
    excerpt=texts,
    lang=st.sampled_from([None, "no", "pt-BR"]),
    suggestible=st.booleans(),
    comments_open=st.booleans(),
)
stories = st.fixed_dictionaries(
    {
        "manuscript": manuscripts,
        "category": names,
        "placed_by": st.sampled_from([None, "seed", "author", "engine"]),
        "comments": st.lists(
            st.tuples(texts, st.sampled_from(["held", "approved", "spam"])), max_size=3
        ),
        "has_image": st.booleans(),
        "fate": st.sampled_from([None, "trashed", "moved", "related"]),
    }
)


def content(db):
    with db.read() as conn:
        return [conn.exec_driver_sql(query).all() for query in CONTENT]


def live(db, story, first):
    written = story["manuscript"]
    if story["has_image"]:
        image = library.add(db, picture(), "My oven.png", "An oven").item
        written = replace(written, body=written.body + image.markdown, cover=image.url)
    post = writing.create(db, written)
    if story["fate"] == "moved":
        writing.edit(db, post.id, {"slug": f"moved-{post.id}"})
    with db.write() as conn:
        if story["placed_by"] and post.kind == "post":
            known = categories.by_name(conn, story["category"])
            namer = "engine" if story["placed_by"] == "engine" else "author"
            home = known.id if known else categories.create(conn, story["category"], named_by=namer)
            categories.place(conn, [post.id], home, story["placed_by"])
        parent = None
        for words, state in story["comments"]:
            message = comments.check(
                comments.Message("A reader", f"<{words}>", "a@b.example", "", parent)
            )
            parent = comments.add(conn, post.id, message, state, by_owner=parent is not None)
        if story["fate"] == "related":
            related.set_rule(conn, post.id, first.id, "never")
        if story["fate"] == "trashed":
            writing.trash(conn, [post.id])


@examples(max_examples=25)
@given(st.lists(stories, max_size=6), texts)
def test_importing_an_export_into_an_empty_blog_gives_the_same_blog(told, description):
    with (
        tempfile.TemporaryDirectory() as folder,
        Database(Path(folder, "old")) as old,
        Database(Path(folder, "new")) as new,
    ):
        first = writing.create(old, Manuscript("First", "Words."))
        for story in told:
            with suppress(Conflict):  # the slug was taken
                live(old, story, first)
        with old.write() as conn:
            typed = {
                "description": description,
                "url": "https://a.example/blog",
                "ignored_words": "a, b",
            }
            settings.change(conn, typed)
            renamed = categories.create(conn, "Before", description=description)
            categories.rename(conn, renamed, "After")
            redirects.add(conn, [redirects.Redirect("/100%25/?a=b", target="/feed.xml")])
        to_folder(old, Path(folder, "export"))
        import_path(new, Path(folder, "export"))
        assert content(new) == content(old)
        import_path(old, Path(folder, "export"))
        assert content(old) == content(new)


def test_the_engines_placements_and_names_survive_indexing(db, load, tmp_path):
    subjects = [
        "rye flour dough oven crust",
        "comet orbit telescope star",
        "violin bow string tune",
    ]
    load(jsonl(*({"title": f"N{n}", "body": f"{subjects[n % 3]} w{n % 7}"} for n in range(36))))
    catch_up(db)
    to_folder(db, tmp_path / "export")
    with Database(tmp_path / "new") as new:
        import_path(new, tmp_path / "export")
        catch_up(new)
        assert len(content(db)[1]) == 3
        assert content(new) == content(db)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_an_export_can_be_edited_before_it_is_imported(db, publish, tmp_path, line_end):
    for title in ("Kept", "Broken"):
        publish(title, "One\nTwo")
    to_folder(db, tmp_path / "export")
    kept, broken, added = (
        tmp_path / f"export/posts/{name}.md" for name in ("kept", "broken", "added")
    )
    kept.write_bytes(
        ("\n" + kept.read_text()).replace("---", "--- ").replace("\n", line_end).encode("utf-16")
    )
    broken.write_text(broken.read_text().replace("status: published", "status: secret"))
    added.write_text("# Added\n\nThree")
    with Database(tmp_path / "new") as new:
        report = import_path(new, tmp_path / "export")
        assert [(row.title, row.source) for row in content(new)[0]] == [
            ("Kept", "One\nTwo"),
            ("Added", "Three"),
        ]
        assert content(new)[0][0].feed_id == content(db)[0][0].feed_id
    assert report.names("bad")[0].startswith("posts/broken.md: ")


def test_a_post_that_was_left_without_tags_is_not_asked_about_again(db, publish, tmp_path):
    _, left = publish("Open"), publish("Left")
    with db.write() as conn:
        tag_review.answer(conn, {left.id: []})
    to_folder(db, tmp_path / "out")
    with Database(tmp_path / "copy") as copy:
        for _ in range(2):
            import_path(copy, tmp_path / "out")
        with copy.read() as conn:
            assert tag_review.left_untagged(conn) == [reading.by_slug(conn, "left").id]
