import gzip

import pytest

from blog.errors import Invalid, TooLarge
from blog.exchange.importing import publicity
from blog.exchange.readers import formats, sitemap
from blog.exchange.record import Entry
from tests.exchange.exports import OLD, item, jsonl, term, told, wxr


def xml(*paths, root="urlset", each="url"):
    listed = "".join(f"<{each}><loc>\n{OLD}{path}</loc></{each}>" for path in paths)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?>\n<{root} xmlns="{namespace}">{listed}</{root}>\n'


def index(*paths):
    return xml(*paths, root="sitemapindex", each="sitemap")


@pytest.fixture
def read(write, tmp_path):
    def run(files, given=1):
        folder = write(files, "maps")
        found = sitemap.read([folder / name for name in list(files)[:given]], tmp_path)
        return [url.removeprefix(OLD) for url in found]

    return run


@pytest.fixture
def listing(write):
    """The option for a sitemap with these paths."""
    return lambda *paths: {
        "sitemaps": [write({"sitemap.xml": xml(*paths)}, "maps") / "sitemap.xml"]
    }


@pytest.fixture
def reads(monkeypatch):
    """Have any export read as these entries."""
    return lambda *entries: monkeypatch.setattr(formats, "read", lambda path, source: entries)


def entry(file, **fields):
    slug = file.rpartition("/")[2].removesuffix(".md")
    return Entry(file, slug, file, slug=slug, file=file, **fields)


PLAIN = xml("/café/", "/?p=1&amp;a=b")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-16"),
        PLAIN.replace("&amp;", "&"),
        gzip.compress(PLAIN.encode()),
        "This XML file does not appear to have any style information.\r\n" + PLAIN,
        PLAIN.replace("</url>", '<i:image xmlns:i="i"><i:loc>/a.png</i:loc></i:image></url>'),
        PLAIN.replace("<url>", "<!-- <url><loc>/gone</loc></url> --><url>"),
        f"\ufeff{OLD}/café/ \r\n\r\n{OLD}/?p=1&a=b",
    ],
)
def test_a_sitemap_reads_the_same_however_it_was_saved(read, content):
    assert read({"sitemap.xml": content}) == ["/café/", "/?p=1&a=b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN[:-30], "cut short"),
        (gzip.compress(PLAIN.encode())[:-12], "cut short"),
        ("<html><a href='/a'>", "not a sitemap"),
        (xml(), "lists no address"),
        (index("/posts.xml"), "did not come with it: https://old.example/posts.xml"),
        (index("/en/sitemap.xml"), "did not come with it"),
        (index("/../old/outside.xml"), "did not come with it"),
    ],
)
def test_a_sitemap_that_cannot_be_read_whole_is_refused(read, write, content, cause):
    write({"outside.xml": PLAIN})
    with pytest.raises(Invalid, match=cause):
        read({"sitemap.xml": content})


def test_a_sitemap_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sitemap, "MAX_BYTES", 100)
    with pytest.raises(TooLarge):
        read({"sitemap.xml.gz": gzip.compress(b" " * 101)})


def test_an_index_is_followed_to_the_files_beside_it(read):
    files = {
        "sitemap.xml": index("/blog/en/sitemap.xml", "/blog/posts.xml.gz", "/more.xml"),
        "en/sitemap.xml": xml("/a"),
        "posts.xml": xml("/b"),
        "more.xml": index("/sitemap.xml", "/last.xml"),
        "last.xml.gz": gzip.compress(xml("/c").encode()),
    }
    assert read(files) == ["/a", "/b", "/c"]


def test_an_indexs_parts_may_be_given_under_other_names(read):
    files = {"sitemap.xml": index("/sitemap.xml?page=1"), "sitemap (1).xml": xml("/a")}
    assert read(files, given=2) == ["/a"]


def test_only_what_is_listed_and_was_open_to_all_is_public(load, blog, listing):
    export = wxr(
        item(1, "rye", extra=term("Bread") + term("Oven", "post_tag")),
        item(2, "hidden", extra=term("Secret", "post_tag")),
        item(3, "locked", post_password="plum"),
        item(4, "draft", status="draft"),
        item(5, "soon", status="future", post_date_gmt="2999-01-01 00:00:00"),
    )
    posts = [f"/2014/05/{slug}/" for slug in ("rye", "locked", "draft")]
    lists = ["/", "/category/bread/", "/label/oven", "/tags/", "/tag/secret/", "/shop/hidden/"]
    trial = load(export, dry_run=True, **listing(*posts, *lists))
    report = load(export, **listing(*posts, *lists))
    assert told(trial).replace("Would import", "Imported") == told(report)
    assert blog.each("status") == {
        "rye": "published",
        "hidden": "private",
        "locked": "private",
        "draft": "draft",
        "soon": "scheduled",
    }
    assert report.names("sitemap") == [OLD + path for path in posts[1:] + lists[-2:]]
    assert blog.redirect("/label/oven") == "/tags/oven"


def test_a_listing_settles_a_doubt(load, blog, listing, reads):
    doubt = {"status": "private", "withheld": "Unknown", "in_doubt": True}
    reads(
        *(entry(f"{name}.md", old_urls=[f"/{name}/"], **doubt) for name in ("rye", "todo", "oat"))
    )
    load("", **listing("/rye/index.html", "/tags/oat/"))
    assert blog.each("status") == {"rye": "published", "todo": "private", "oat": "private"}


def test_a_wrong_guess_gives_way_to_the_listed_address(load, blog, listing):
    export = jsonl(
        {"title": "Go 1.21", "date": "2021-03-25"},
        {
            "title": "Café über C++ 🍞",
            "slug": "x",
            "date": "2021-03-25",
            "body": "[a](/go-121.html)",
        },
        {"title": "Notes", "date": "2020-01-05"},
        {"title": "Notes", "date": "2020-02-05"},
        {"title": "Rye", "date": "2021-01-01"},
    )
    paths = ["/go-121.html", "/b/caf%C3%A9-%C3%BCber-c/", "/2020/02/notes/", "/2020/01/notes/"]
    report = load(export, **listing(*paths, "/2015/01/rye/"))
    slugs = ["go-1-21", "x", "notes-2", "notes"]
    assert list(map(blog.redirect, paths)) == [f"/posts/{slug}" for slug in slugs]
    assert blog.body("x").source == "[a](/posts/go-1-21)"
    assert (report.names("withheld"), report.names("sitemap")) == (["Rye"], [f"{OLD}/2015/01/rye/"])


def test_namesakes_are_told_apart_by_their_folders_or_not_at_all(load, blog, listing, reads):
    reads(*map(entry, ["mac/install.md", "linux/install.md", "a/faq.md", "b/faq.md"]))
    report = load("", **listing("/docs/linux/install/", "/docs/mac/install/", "/docs/faq/"))
    slug = blog.redirect("/docs/linux/install/").removeprefix("/posts/")
    assert blog.body(slug).source == "linux/install.md"
    assert blog.redirect("/docs/faq/") is None
    assert [(note.message, note.count) for note in report.reasons()] == [(publicity.UNCLEAR, 2)]


def test_a_name_among_pages_that_are_no_posts_proves_nothing(load, blog, listing):
    shop = [f"/shop/{name}/" for name in ("rye", "tins", "knives")]
    load(jsonl({"title": "Rye"}, {"title": "Oat"}), **listing("/blog/oat/", *shop))
    assert blog.each("status") == {"rye": "private", "oat": "published"}


def test_a_sitemap_with_none_of_the_posts_is_refused(load, blog, listing):
    export = wxr(item(1, "rye"), item(2, "about", post_type="page"))
    with pytest.raises(Invalid, match="every post would be hidden"):
        load(export, **listing("/", "/2014/05/about/", "/another-blog/"))
    assert blog.posts == {}


def test_an_update_without_the_sitemap_does_not_publish_what_it_left_out(load, blog, listing):
    export = jsonl({"title": "Rye", "slug": "rye"}, {"title": "Oat", "slug": "oat"})
    load(export, **listing("/rye"))
    load(export, update=True)
    assert blog.posts["oat"].status == "private"
    load(export, update=True, **listing("/rye", "/oat"))
    assert blog.redirect("/oat") == "/posts/oat"


def test_an_earlier_draft_does_not_take_its_posts_address(load, blog, listing, reads):
    draft = entry("drafts/rye.md", status="draft", in_doubt=True, old_urls=["/rye/"])
    reads(draft, entry("posts/rye.md", old_urls=["/posts/rye/"]))
    load("", **listing("/rye/"))
    assert blog.each("status") == {"rye": "published", "rye-2": "draft"}
    assert blog.body("rye").source == "posts/rye.md"
