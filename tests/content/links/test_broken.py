from datetime import UTC, datetime

import pytest
from sqlalchemy import delete, insert

from blog.content import redirects
from blog.content.links import graph, repairs
from blog.content.media import library
from blog.content.posts import reading, revisions, writing
from blog.errors import Conflict
from blog.indexer.command import catch_up
from blog.store.link_tables import link_backlog, links, post_names
from tests.web.api.furniture import picture

MAY, FUTURE = datetime(2019, 5, 20, tzinfo=UTC), datetime(2999, 1, 1, tzinfo=UTC)


def linking(*addresses):
    return " ".join(f"[see]({address})" for address in addresses)


def source_of(db, post):
    with db.read() as conn:
        return reading.body(conn, post).source


@pytest.mark.parametrize("url", ["", "https://example.org/blog"])
def test_a_link_is_broken_just_when_a_reader_finds_nothing(
    db, client, publish, broken, set_url, url
):
    set_url(url)
    rye = publish("Rye", tags=["Bread"], category="Baking", byline="Ann", published_at=MAY)
    publish("About", kind="page")
    publish("水煮鱼")
    draft = publish("Draft", status="draft", tags=["Secret"], category="Hidden")
    publish("Private", status="private")
    publish("Later", status="scheduled", published_at=FUTURE)
    trashed = publish("Trashed")
    file = library.add(db, picture(), "red.png").item.url
    with db.write() as conn:
        writing.trash(conn, [trashed.id])
        redirects.add(
            conn,
            [
                *(redirects.Redirect(path, rye.id) for path in ("/old", "/index.php?p=1")),
                redirects.Redirect("/to-draft", draft.id),
                redirects.Redirect("/chain", target="/old#part"),
                redirects.Redirect("/dead", target="/nothing"),
            ],
        )
    paths = f"""/ /posts/rye /posts/rye/ /posts/Rye /rye /about /posts/about /posts/%72ye
        /posts/%E6%B0%B4%E7%85%AE%E9%B1%BC /posts/rye?utm=1 /posts/rye?comments=9 /posts/rye#x
        /posts/draft /posts/private /posts/later /posts/trashed /tags/bread /tags/secret
        /tags/bread?page=2 /tags/bread/feed.xml /categories/baking /categories/hidden /authors/ann
        /authors/bob /archive/2019/05 /archive/2018 /archive/x /map /search?q=rye /feed.xml /feed
        /OLD/ /old?utm=1 /index.php?p=1&x=2 /index.php?p=2 /to-draft /chain /dead {file}
        /media/no.png /static/icon.svg /static/no.svg /static/reader /static/%00 /favicon.ico
        /posts//rye /preview/none /healthz /comments/rye /comments/draft /sitemap-7.xml""".split()
    publish("Links", linking(*paths))

    prefix = "/blog" if url else ""
    answers = {path: client.get(prefix + path, follow_redirects=True) for path in paths}
    nowhere = {path for path, answer in answers.items() if answer.status_code != 200}
    assert 20 < len(nowhere) < len(paths) - 20
    assert set(broken()) == nowhere


def test_images_covers_and_drafts_count_but_code_the_trash_and_other_sites_do_not(
    db, publish, broken
):
    body = "![](a.png) `[x](/code)` [y](https://other.test/x) [z](#top)"
    publish("One", body, cover="/c.png", status="draft")
    gone = publish("Two", linking("/in-the-trash"))
    with db.write() as conn:
        writing.trash(conn, [gone.id])
    assert set(broken()) == {"a.png", "/c.png"}


def test_links_that_spell_out_the_site_follow_its_url(publish, broken, set_url):
    publish("One", linking("https://www.old.test/a", "http://new.test/b"))
    assert broken() == {}
    set_url("https://old.test")
    assert set(broken()) == {"https://www.old.test/a"}
    set_url("https://new.test")
    publish("Two")
    assert set(broken()) == {"http://new.test/b"}


def test_the_indexer_reads_the_posts_of_an_older_blog(db, publish, monkeypatch):
    monkeypatch.setattr(graph, "BATCH", 2)
    for number in range(5):
        last = publish(f"Post {number}", linking("/gone"))
    with db.write() as conn:
        for table in (links, post_names):
            conn.execute(delete(table))
        conn.execute(insert(link_backlog).values(url="", unread=last.id))
    catch_up(db)
    with db.read() as conn:
        assert len(conn.execute(links.select()).all()) == 5
        assert not graph.is_behind(conn)


@pytest.mark.parametrize(
    ("link", "slug", "sure"),
    [
        ("[x](/2019/05/rye-starter.html)", "rye-starter", True),
        ("[x](/blog/Rye_Starter/index.html)", "rye-starter", True),
        ("[x](../notes/2019-05-20-rye-starter.md)", "rye-starter", True),
        ("[x](/posts/feeding-a-rye-starter)", "rye-starter", True),
        ("[x](/blog/first-name)", "rye-starter", True),
        ("[Feeding a rye starter](/posts/rye-startr)", "rye-starter", True),
        ("[x](/2019/05/weekly-notes)", "weekly-notes-2", True),
        ("[x](/2012/01/rye-starter)", "rye-starter", False),
        ("[x](/tag/feeding-a-rye-starter)", "rye-starter", False),
        ("[Feeding a rye starter](/posts/rye-starter-3)", "rye-starter", False),
        ("[x](/tour)", "tour", False),
        ("[x](/docs/rye-starter)", "rye-starter", False),
        ("[x](/posts/rye-startr)", "rye-starter", False),
        ("[x](/posts/first-nam)", "rye-starter", False),
        ("[feeding rye starters](/node/71)", "rye-starter", False),
        ("[x](/posts/weekly-notes-)", "weekly-notes", False),
        ("[x](/posts/something-else)", None, False),
        ("[x](www.other.test/rye-starter)", None, False),
        ("![x](/rye-starter.png)", None, False),
        ("[x](/blog/secret-plan)", None, False),
        ("[Feeding a rye starter](/posts/rye-starters)", None, False),  # a draft's address
    ],
)
def test_the_suggestion(db, publish, broken, link, slug, sure):
    post = publish("Feeding a rye starter", slug="first-name", published_at=MAY)
    writing.edit(db, post.id, {"slug": "rye-starter"})
    publish("Weekly notes", published_at=datetime(2018, 1, 9, tzinfo=UTC))
    publish("Weekly notes", published_at=MAY)
    publish("Our kitchen", slug="tour")
    publish("Secret plan", status="draft")
    publish("Rye starters", status="draft")
    publish("Links", link)
    assert list(broken().values()) == [(slug and f"/posts/{slug}", sure)]


def test_lists_feeds_and_files_are_suggested_too(db, publish, broken):
    file = library.add(db, picture(), "My Loaf.png").item.url
    addresses = ["/tag/Bread/", "/2019/05/", "/rss", file[1:], "/up/my-loaf-300x200.png", "/my.png"]
    publish("Links", linking(*addresses), tags=["bread"], published_at=MAY)
    assert list(broken().values()) == [
        *((path, True) for path in ("/tags/bread", "/archive/2019/05", "/feed.xml", file)),
        (file, False),
        (None, False),
    ]


def test_the_sure_ones_are_repaired_in_one_revision(db, publish, broken, command, set_url):
    set_url("https://example.org/blog")
    publish("Rye")
    text = "[a]({}#feeding) [b][r] {} `[c](/rye)` [d](/posts/ryee)\n\n[r]: {}\n"
    before = text.format("/rye", "http://example.org/blog/rye.html", "/blog/posts/rye")
    post = publish("Links", before)
    assert "Repaired 3 links" in command("links", "--repair").stderr
    path = "/posts/rye"
    assert source_of(db, post) == text.format(path, f"https://example.org/blog{path}", path)
    assert set(broken()) == {"/posts/ryee"}
    with db.read() as conn:
        (kept,) = revisions.of_post(conn, post.id)
        assert revisions.text_of(conn, post.id, kept.id).body == before


def test_a_link_that_has_gone_is_refused_and_a_cover_is_repaired(db, publish):
    post = publish("Links", "`[a](/old)`", cover="/old.png")
    with pytest.raises(Conflict, match="no link to /old"):
        repairs.repair(db, post.id, "/old", "/")
    repairs.repair(db, post.id, "/old.png", "/static/icon.svg")
    with db.read() as conn:
        after = reading.by_id(conn, post.id)
    assert (after.cover, after.version) == ("/static/icon.svg", 2)
