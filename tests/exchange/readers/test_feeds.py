import pytest

from blog.content.posts import comments
from blog.errors import Invalid
from tests.exchange.exports import OLD, told

ATOM = 'xmlns="http://www.w3.org/2005/Atom"'
BLOG = "tag:blogger.com,1999:blog-1"
RSS = f"""<?xml version="1.0" encoding="windows-1251"?>
<rss version="2.0"><channel><title>Old</title><link>{OLD}/</link>
<item><title>Хлеб &amp; соль</title><link>{OLD}/2020/bread.html</link><guid>urn:one</guid>
<pubDate>Wed, 21 Mar 2018 10:27:32 +0300</pubDate><category>rye</category>
<description>Short</description><content:encoded>&lt;p&gt;The whole text&lt;/p&gt;</content:encoded>
<enclosure url="{OLD}/talk.mp3" type="audio/mpeg"/></item>
</channel></rss>"""


def entry(key, kind, content, extra=""):
    return f"""<entry><id>{BLOG}.{key}</id><published>2010-11-27T07:12:00.000-08:00</published>
<category scheme="http://schemas.google.com/g/2005#kind" term="http://x/kind#{kind}"/>
<title>{key}</title><content type="html">{content}</content>{extra}</entry>"""


def blogger(*entries):
    return f"<feed {ATOM}><id>{BLOG}.archive</id><title>Old</title>{''.join(entries)}</feed>"


def test_an_rss_feed_arrives_with_its_ids_addresses_and_enclosures(load, blog):
    load(RSS.encode("cp1251"))
    post = blog.posts["bread"]
    assert (post.title, post.feed_id, post.published_at.hour) == ("Хлеб & соль", "urn:one", 7)
    assert blog.filing["bread"] == (None, ["rye"])
    assert blog.body("bread").source.startswith("<p>The whole text</p>\n<p><audio")
    assert blog.redirect("/2020/bread.html") == "/posts/bread"


def test_an_atom_feed_keeps_plain_text_plain(load, blog):
    load(f"""<feed {ATOM}><entry><id>urn:a</id><title>a &lt;b&gt; c</title>
<updated>2020-01-02T03:04:05Z</updated><content>1 &lt;b 2</content></entry></feed>""")
    assert blog.each("title") == {"a-b-c": "a <b> c"}
    assert blog.body("a-b-c").html == "<p>1 &lt;b 2</p>"


def test_a_feed_cut_short_is_refused(load):
    with pytest.raises(Invalid, match="line 6"):
        load(RSS[:-30])


def test_bloggers_backup_gives_posts_pages_drafts_and_threads(db, load, blog):
    on_post = f'<thr:in-reply-to ref="{BLOG}.post-1"/>'
    load(
        blogger(
            entry("layout", "template", "body {}"),
            entry(
                "post-1",
                "post",
                "A",
                f'<link rel="alternate" href="{OLD}/2010/11/rye.html"/><category term="oven"/>',
            ),
            entry("post-2", "post", "B", "<app:control><app:draft>yes</app:draft></app:control>"),
            entry("page-3", "page", "C"),
            entry("post-4", "comment", "Question", on_post),
            entry(
                "post-5",
                "comment",
                "Answer",
                on_post + '<link rel="related" href="http://x/default/4"/>',
            ),
        )
    )
    assert blog.each("status") == {"rye": "published", "post-2": "draft", "page-3": "published"}
    assert blog.filing["rye"] == (None, ["oven"])
    assert blog.redirect("/2010/11/rye.html") == "/posts/rye"
    assert blog.redirect("/2010_11_01_archive.html") == "/archive/2010/11"
    with db.read() as conn:
        question, answer = comments.approved(conn, blog.posts["rye"])
    assert (answer.body, answer.parent_id) == ("Answer", question.id)


def test_a_private_blogger_blog_stays_private(load, blog):
    load(
        blogger(
            entry("post-1", "post", "A"),
            entry("settings.BLOG_READ_ACCESS_MODE", "settings", "PRIVATE"),
        )
    )
    assert blog.each("status") == {"post-1": "private"}


def test_bloggers_takeout_feed_is_read_too(load, blog):
    entries = "".join(
        f"""<entry><id>{BLOG}.post-{state}</id><b:type>POST</b:type><b:status>{state}</b:status>
<title>T</title><content type="html">A</content>
<b:filename>/2010/11/{state}.html</b:filename></entry>"""
        for state in ("LIVE", "DRAFT", "SOFT_TRASHED")
    )
    feed = f'<feed {ATOM} xmlns:b="http://schemas.google.com/blogger/2018">{entries}</feed>'
    load(
        {"Old/feed.atom": feed, "Old/settings.csv": "blog_name,blog_read_access_mode\nOld,PRIVATE"}
    )
    assert blog.each("status") == {"LIVE": "private", "DRAFT": "draft"}


def test_a_blogger_post_with_a_date_of_trashing_is_skipped(load, blog):
    load(
        blogger(
            entry("a", "post", "Words."),
            entry("b", "post", "Gone.", "<trashed>2020-01-02</trashed>"),
        )
    )
    assert list(blog.posts) == ["a"]


def test_a_summary_is_the_text_where_there_is_no_other_and_else_the_excerpt(load, blog):
    contents = {
        "elsewhere": '<content src="https://old.example/a.html" type="text/html"/>',
        "whole": "<content>Mix and bake.</content>",
        "opening": "<content>A dark loaf, and heavy.</content>",
    }
    entries = "".join(
        f"<entry><title>{name}</title><summary>A dark loaf…</summary>{content}</entry>"
        for name, content in contents.items()
    )
    assert "not the whole text (1)" in told(load(f"<feed {ATOM}>{entries}</feed>"))
    assert blog.body("elsewhere").source == "A dark loaf…"
    assert blog.each("excerpt") == {"elsewhere": "", "whole": "A dark loaf…", "opening": ""}


def test_an_entry_that_says_it_is_not_for_everyone_is_not_public(load, blog):
    marks = {
        "open": "<x:security>public</x:security><x:status>publish</x:status>",
        "friends": "<x:security>friends</x:security>",
        "odd": "<x:status>review</x:status>",
        "draft": "<app:control><app:draft>yes</app:draft></app:control>",
    }
    items = "".join(f"<item><title>{name}</title>{mark}</item>" for name, mark in marks.items())
    load(f'<rss version="2.0" xmlns:x="urn:x"><channel>{items}</channel></rss>')
    assert blog.each("status") == {
        "open": "published",
        "friends": "private",
        "odd": "draft",
        "draft": "draft",
    }


def test_a_date_that_cannot_be_read_is_refused_and_not_guessed(load):
    with pytest.raises(Invalid, match="entry 1: The date “2016-13-45”"):
        load(RSS.replace("Wed, 21 Mar 2018 10:27:32 +0300", "2016-13-45").encode("cp1251"))
