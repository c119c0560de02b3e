import json
from datetime import UTC, datetime

import pytest

from blog.content.posts import comments
from blog.errors import Invalid
from blog.exchange.readers.wordpress.paragraphs import add_paragraphs
from tests.exchange.exports import OLD, category, comment, item, meta, term, told, wxr, zipped


def test_nothing_becomes_more_public(load, blog):
    report = load(
        wxr(
            item(1, "open"),
            item(2, "private", status="private"),
            item(3, "locked", post_password="word"),
            item(4, "pending", status="pending"),
            item(5, "odd", status="in-review"),
            item(6, "later", status="future", post_date_gmt="2999-01-01 00:00:00"),
            item(7, "missed", status="future"),
            item(8, "binned", status="trash"),
            item(9, "paid", extra=meta("_jetpack_newsletter_access", "paid_subscribers")),
            item(10, "walled", "Free<!-- wp:jetpack/paywall /-->Paid"),
        )
    )
    assert blog.each("status") == {
        "open": "published",
        "later": "scheduled",
        **dict.fromkeys(["private", "locked", "paid", "walled"], "private"),
        **dict.fromkeys(["pending", "odd", "missed"], "draft"),
    }
    assert "binned" in told(report)


def test_only_posts_and_pages_come_in_and_the_rest_is_reported(load, blog):
    kinds = ["post", "page", "attachment", "nav_menu_item", "recipe"]
    report = load(wxr(*(item(n, f"a-{kind}", post_type=kind) for n, kind in enumerate(kinds))))
    assert blog.each("kind") == {"a-post": "post", "a-page": "page"}
    assert sum(note.count for note in report.notes.values() if note.section == "skipped") == 3


def test_odd_items_come_in_once_each(load, blog):
    export = wxr(
        item(
            1,
            "",
            title="No slug",
            post_date_gmt="0000-00-00 00:00:00",
            post_date="2014-01-02 03:04:05",
        ),
        item(2, "untitled", title=""),
        item(3, "%ce%b1%ce%b2"),
        item(4, "reused"),
        item(4, "reused-again"),
        item(2, "untitled", title=""),
        item(5, "admin", post_type="page", title="Q&A &raquo; <![CDATA[<em>all</em> <vector>]]>"),
    )
    load(export)
    load(export)
    assert set(blog.posts) == {"no-slug", "untitled", "αβ", "reused", "reused-again", "admin-2"}
    assert blog.posts["no-slug"].published_at == datetime(2014, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert blog.posts["admin-2"].title == "Q&A » all <vector>"
    assert len(set(blog.each("feed_id").values())) == 6


@pytest.mark.parametrize("site", [OLD, f"{OLD}/blog"])
def test_old_addresses_feed_ids_and_links_between_posts_survive(load, blog, site):
    links = [f"{site}/2014/05/second/#end", f"{site}/?p=12", site, "https://other.example/?p=12"]
    body = "".join(f'<a href="{link}">x</a>' for link in links)
    second = item(12, "second", extra=meta("_wp_old_slug", "former"), site=site)
    load(wxr(item(1, "first", body, site=site), second, site=site))
    for address in ("/2014/05/second/", "/?p=12", "/2014/05/former/"):
        assert blog.redirect(address) == "/posts/second"
    assert blog.redirect("/feed/") == "/feed.xml"
    assert (blog.posts["second"].feed_id, blog.posts["second"].byline) == (
        f"{site}/?p=12",
        "The Editor",
    )
    moved = ["/posts/second#end", "/posts/second", "/", links[3]]
    assert "".join(f'<a href="{link}">x</a>' for link in moved) in blog.body("first").source


def test_comments_keep_their_threads_and_unapproved_ones_are_held(db, load, blog):
    thread = (
        comment(2, 'See <a href="https://a.example">this</a>\n\n<b>too</b> &lt;3', parent=1)
        + comment(1, "First")
        + comment(3, "Waiting", approved=0)
        + comment(4, "Pills", approved="spam")
    )
    report = load(wxr(item(1, "a", extra=thread)))
    with db.read() as conn:
        first, reply = comments.approved(conn, blog.posts["a"])
    assert (reply.parent_id, reply.body) == (first.id, "See this (https://a.example)\n\ntoo <3")
    assert report.counts["comment"] == {"approved": 2, "held": 1}


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("One\ntwo\n\nThree", "<p>One<br>\ntwo</p>\n\n<p>Three</p>"),
        ("<ul>\n<li>One</li>\n</ul>\nAfter", "<ul>\n<li>One</li>\n</ul>\n<p>After</p>"),
        ("<pre>a\n\nb</pre>", "<pre>a\n\nb</pre>"),
        ("<h2>Head</h2>\nText<br />\nmore", "<h2>Head</h2>\n<p>Text<br />more</p>"),
        ("<blockquote>Said</blockquote>", "<blockquote>\n<p>Said</p>\n</blockquote>"),
        ('<img\nsrc="a.png">', '<p><img\nsrc="a.png"></p>'),
    ],
)
def test_blank_lines_become_paragraphs(stored, shown):
    assert add_paragraphs(stored) == shown


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            '[code lang="c"]\n#include <x.h>\n\na[i]\n[/code]',
            'language-c">#include &lt;x.h&gt;\n\na[i]</code>',
        ),
        ('<pre class="x">[code]a[/code]</pre>', "<pre><code>a</code></pre>"),
        ("<code>[code]a[/code]</code>", "<code>[code]a[/code]</code>"),
        ("<pre>\nhttps://a.example\n</pre>", "<pre>\nhttps://a.example\n</pre>"),
        (
            '<pre lang="c" line="1">a<b>\n\n[x] &amp;y</pre>',
            'c">a&lt;b&gt;\n\n[x] &amp;amp;y</code>',
        ),
        ('<pre lang="xml" escaped="true">&lt;a&gt;</pre>', '<pre class="language-xml">&lt;a&gt;<'),
        ('<pre lang="c"><code>a &lt; b</code></pre>', 'language-c"><code>a &lt; b</code></pre>'),
        ('<pre class="brush: cpp; gutter: false">a &lt; b</pre>', 'language-cpp">a &lt; b</code>'),
        ('<code lang="html">\n<p>A</p>\n</code>', 'language-html">&lt;p&gt;A&lt;/p&gt;</code>'),
        ('<pre lang="fr">Un <b>vers</b></pre>', "Un <b>vers</b>"),
        (
            '<img src="data:image/gif;base64,R0lG" data-lazy-src="https://a.example/a.png" alt="A">'
            '<noscript><img src="https://a.example/a.png"></noscript>',
            '<p><img src="https://a.example/a.png" alt="A"></p>',
        ),
        (
            '<img src="//a.example/a.png" data-srcset="//a.example/b.png 2x" data-orig-size="9,9">',
            '<img srcset="//a.example/b.png 2x" src="//a.example/a.png" data-orig-size',
        ),
        ("[sourcecode]a &lt; b[/sourcecode]", "<code>a &lt; b</code>"),
        (
            '[caption width="9"]<img src="https://a.example/a.png"> Bell[/caption]',
            "<figcaption>Bell</",
        ),
        ("[gallery]", f'<figure class="gallery"><figure><img src="{OLD}/a.png"'),
        ("<!-- wp:paragraph -->\n<p>One\ntwo</p>\n<!-- /wp:paragraph -->", "<p>One\ntwo</p>"),
        (
            '<!-- wp:gallery --><ul class="wp-block-gallery"><li><figure>A</figure></li></ul>',
            '<figure class="gallery"><figure>A</figure></figure>',
        ),
        (
            '<!-- wp:cover --><div class="wp-block-cover" style="background-image:url(/b.png)">',
            f'<img src="{OLD}/b.png"',
        ),
        (f'<a href="{OLD}/2014/05/a/">Its page</a>', f'<a href="{OLD}/a.png">'),
        ("One<!--nextpage-->Two", "<p>One</p>\n<hr>\n<p>Two</p>"),
        ("https://youtu.be/abcdefghijk", '<iframe src="https://youtu.be/abcdefghijk">'),
        ("<code>[gallery]</code> [[gallery]] [sic]", "<code>[gallery]</code> [gallery] [sic]"),
    ],
)
def test_shortcodes_and_blocks_become_html(load, blog, stored, shown):
    attached = item(2, "a", post_type="attachment", post_parent=1, attachment_url=f"{OLD}/a.png")
    load(wxr(item(1, "post", stored), attached))
    assert shown in blog.body("post").source


def test_an_unknown_shortcode_stays_and_is_reported(load, blog):
    assert "[poll] in a" in told(load(wxr(item(1, "a", '[poll id="3"]'))))
    assert '[poll id="3"]' in blog.body("a").html


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_saved_again_in_another_encoding_is_the_same(load, blog, encoding):
    export = "\n" + wxr(item(1, "a", "Crème\n\n“brûlée”"))
    load(export.replace("\n", "\r\n").replace("UTF-8", encoding).encode(encoding))
    assert blog.body("a").source == "<p>Crème</p>\n\n<p>“brûlée”</p>"


def test_a_stray_nul_byte_is_removed_and_reported(load, blog):
    assert "NUL bytes were removed (1)\n      export, line 9" in told(
        load(wxr(item(1, "a", "One\0two")))
    )
    assert blog.body("a").source == "<p>Onetwo</p>"


def test_a_file_cut_short_is_refused_with_its_line(load, blog):
    export = wxr(item(1, "a"), item(2, "b"))
    with pytest.raises(Invalid, match=r"blog\.xml, line 12: .*cut short"):
        load(export[:-60], "blog.xml")
    assert blog.posts == {}


def test_entities_are_never_expanded(load, write, blog):
    secret = write({"secret.txt": "Hidden"}) / "secret.txt"
    export = wxr(item(1, "a", title="&secret;"))
    with pytest.raises(Invalid, match="entities"):
        load(export.replace("<rss", f'<!DOCTYPE rss [<!ENTITY secret SYSTEM "{secret}">]><rss'))
    dtd = write({"own.dtd": '<!ENTITY secret "Hidden">'}) / "own.dtd"
    load(export.replace("<rss", f'<!DOCTYPE rss SYSTEM "{dtd}"><rss'))
    assert blog.posts["a"].title == "&secret;"


def test_a_zip_of_several_exports_is_one_blog(load, blog):
    first = wxr(item(1, "a", f'<a href="{OLD}/2014/05/b/">b</a>'))
    load(zipped({"site/part.000.xml": first, "site/part.001.xml": wxr(item(2, "b"))}))
    assert 'href="/posts/b"' in blog.body("a").html


def test_a_hidden_block_is_left_out_with_the_blocks_inside_it(load, blog):
    group = "<!-- wp:group {} -->{}<!-- /wp:group -->".format
    hidden = group('{"metadata":{"blockVisibility":false}}', group("{}", "Not") + "yet")
    assert "Hidden blocks" in told(load(wxr(item(1, "a", f"<p>One</p>{hidden}<p>Two</p>"))))
    assert blog.body("a").source == "<p>One</p><p>Two</p>"


@pytest.mark.parametrize(
    "hidden",
    [
        '[vc_row disable_element="yes"][vc_column]Not yet[/vc_column][/vc_row]',
        '[et_pb_text disabled="on" admin_label="Text"]Not yet[/et_pb_text]',
    ],
)
def test_what_a_page_builder_has_switched_off_is_left_out(load, blog, hidden):
    shown = '[et_pb_text disabled="off"]Two[/et_pb_text]'
    load(wxr(item(1, "a", f"One {hidden}{shown}")))
    assert blog.body("a").source == f"<p>One {shown}</p>"


def test_a_pattern_inside_a_pattern_is_unfolded_but_not_for_ever(load, blog):
    use = '<!-- wp:block {{"ref":{}}} /-->'.format
    outer = item(2, "outer", f"<p>Outer</p>{use(3)}", post_type="wp_block")
    inner = item(3, "inner", f"<p>Inner</p>{use(2)}", post_type="wp_block")
    load(wxr(item(1, "a", use(2)), outer, inner))
    assert blog.body("a").source == "<p>Outer</p><p>Inner</p>"


def test_the_local_date_stands_in_for_a_broken_utc_one(load, blog):
    load(wxr(item(1, "a", post_date_gmt="2014-00-00 00:00:00", post_date="2014-05-06 07:00:00")))
    assert f"{blog.posts['a'].published_at:%F %H}" == "2014-05-06 07"


def test_a_pattern_shows_what_the_post_wrote_into_it(load, blog):
    def gap(kind, name, html):
        bound = {"name": name, "bindings": {"__default": {"source": "core/pattern-overrides"}}}
        return f"<!-- wp:{kind} {json.dumps({'metadata': bound})} -->{html}<!-- /wp:{kind} -->"

    pattern = (
        gap("heading", "Head", "<h2>Sample</h2>")
        + gap("paragraph", "Left", "<p>As it was</p>")
        + gap("image", "Photo", '<figure><img src="//a.example/sample.png" alt=""/></figure>')
        + gap("button", "Go", '<a class="b">Sample</a>')
    )
    own = {
        "Head": {"content": "Rye \\1"},
        "Photo": {"url": "//a.example/rye.png", "alt": 'A "loaf"', "caption": "Baked"},
        "Go": {"text": "Order", "url": "//a.example/order"},
    }
    use = f"<!-- wp:block {json.dumps({'ref': 2, 'content': own})} /-->"
    load(wxr(item(1, "a", use), item(2, "card", pattern, post_type="wp_block")))
    assert blog.body("a").source == (
        '<h2>Rye \\1</h2><p>As it was</p><figure><img src="//a.example/rye.png" '
        'alt="A &quot;loaf&quot;"/><figcaption>Baked</figcaption></figure>'
        '<a href="//a.example/order" class="b">Order</a>'
    )


def test_every_author_is_in_the_byline(load, blog):
    def authors(*logins):
        return "".join(
            f'<category domain="author" nicename="cap-{n}">{n}</category>' for n in logins
        )

    load(
        wxr(
            item(1, "both", extra=authors("bo@example.org", "ed")),
            item(2, "guest", extra=authors("visitor")),
            item(3, "cap-visitor", title="A Guest", post_type="guest-author"),
        )
    )
    assert blog.each("byline") == {"both": "The Editor, bo", "guest": "A Guest"}


def test_former_dates_and_slugs_lead_to_the_post(load, blog):
    former = meta("_wp_old_date", "2012-01-05") + meta("_wp_old_slug", "loaf")
    load(wxr(item(1, "rye", extra=former)).replace("/2014/05/rye/", "/2014/05/06/rye.html"))
    for address in ("/2012/01/05/rye.html", "/2012/01/05/loaf.html", "/2014/05/06/loaf.html"):
        assert blog.redirect(address) == "/posts/rye"


@pytest.mark.parametrize("start", ["", "/index.php"])
def test_old_lists_and_their_feeds_lead_to_the_same_posts(load, client, start):
    nested = category(1, "food") + category(2, "bread", "food") + category(3, "rolls", "bread")
    labels = term("Rolls") + term("Bread") + term("Oven", "post_tag")
    other = item(2, "another", post_date_gmt="2013-01-02 03:04:05").replace(">ed<", ">bo<")
    load(wxr(nested, item(1, "rye", extra=labels, site=OLD + start), other))
    lists = ["category/food/bread/rolls/", "category/food/bread/", "category/rolls/", "tag/oven/"]
    for path in [*lists, "2014/", "2014/05/", "2014/05/06/", "author/ed/"]:
        assert "/posts/rye" in client.get(f"{start}/{path}", follow_redirects=True).text, path
    for path in lists:
        feed = client.get(f"{start}/{path}feed/", follow_redirects=True)
        assert "atom" in feed.headers["content-type"], path
        assert ("/posts/rye" in feed.text, "/posts/another" in feed.text) == (True, False), path


def test_codecolorers_short_forms_are_code(load, blog):
    load(wxr(item(1, "rye", "[cc_php]<?php a(); ?>[/cc_php]\n\nUse [cci]<b>[/cci] here.")))
    assert 'class="language-php">&lt;?php a(); ?&gt;' in blog.body("rye").source
    assert "<p>Use <code>&lt;b&gt;</code> here.</p>" in blog.body("rye").source


def test_every_form_of_a_categorys_feed_and_an_authors_feed_redirect(load, blog):
    load(wxr(item(1, "rye", extra=term("Bread"))))
    assert blog.redirect("/category/bread/feed/rss2/").endswith("/feed.xml")
    assert blog.redirect("/author/ed/feed/") == "/feed.xml"
