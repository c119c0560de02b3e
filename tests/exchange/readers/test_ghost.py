import json

import pytest

from blog.errors import Invalid
from tests.exchange.exports import OLD, ghost, picture, told

FIRST = f"{1:024}"


def test_nothing_becomes_more_public(load, blog):
    gated = '<!--kg-gated-block:begin nonMember:false memberSegment:"status:-free" -->Paid'
    load(
        ghost(
            {"slug": "mailed"},
            {"slug": "open"},
            {"slug": "members", "visibility": "members"},
            {"slug": "tiers", "visibility": "tiers"},
            {"slug": "sent", "status": "sent"},
            {"slug": "gated", "html": gated},
            {"slug": "draft", "status": "draft", "published_at": None, "html": None},
            posts_meta=[{"post_id": FIRST, "email_only": 1}],
        )
    )
    private = dict.fromkeys(["mailed", "members", "tiers", "sent", "gated"], "private")
    assert blog.each("status") == {"open": "published", "draft": "draft", **private}


def test_a_private_site_stays_private(load, blog):
    load(ghost({"slug": "a"}, settings={"is_private": "true"}))
    assert blog.each("status") == {"a": "private"}


def test_pages_tags_authors_and_addresses_arrive(load, blog):
    html = f'<a href="__GHOST_URL__/about/">a</a><a href="{OLD}/old-page/">b</a>'
    report = load(
        ghost(
            {"slug": "a", "html": html, "feature_image": "__GHOST_URL__/content/images/a.png"},
            {"slug": "about", "type": "page"},
            {"slug": "old-page", "page": 1},
            tags=[{"id": "t", "name": "Rye", "slug": "rye"}, {"id": "i", "name": "#wide"}],
            posts_tags=[{"post_id": FIRST, "tag_id": key} for key in "ti"],
            users=[{"id": "u", "name": "The Editor"}],
            posts_authors=[{"post_id": FIRST, "author_id": "u"}],
        ),
        old_url=OLD,
    )
    post = blog.posts["a"]
    assert (post.byline, post.feed_id, post.cover) == (
        "The Editor",
        FIRST,
        f"{OLD}/content/images/a.png",
    )
    assert blog.filing["a"] == (None, ["Rye"])
    assert blog.body("a").source == '<a href="/about">a</a><a href="/old-page">b</a>'
    moved = [blog.redirect(path) for path in ("/a/", "/rss/", "/tag/rye/")]
    assert moved == ["/posts/a", "/feed.xml", "/tags/rye"]
    assert "#wide" in told(report)


def test_a_post_without_html_is_drawn_from_its_editor_document(load, blog):
    paragraph = {
        "type": "paragraph",
        "children": [{"type": "extended-text", "text": "a<b", "format": 1}],
    }
    lexical = {"root": {"type": "root", "children": [paragraph, {"type": "signup"}]}}
    mobiledoc = {
        "markups": [["a", ["href", "https://a.example"]]],
        "cards": [["card-markdown", {"markdown": "*card*"}]],
        "sections": [[1, "p", [[0, [0], 1, "link"]]], [10, 0]],
    }
    report = load(
        ghost(
            {"slug": "new", "html": None, "lexical": json.dumps(lexical)},
            {"slug": "old", "html": None, "mobiledoc": json.dumps(mobiledoc)},
        )
    )
    assert blog.body("new").source == "<p><strong>a&lt;b</strong></p>"
    assert blog.body("old").source.startswith(
        '<p><a href="https://a.example">link</a></p>\n<p><em>card'
    )
    assert "signup in new" in told(report)


def test_an_export_on_one_line_is_not_taken_for_json_lines(load):
    assert load(json.dumps(json.loads(ghost({"slug": "a"})))).format == "a Ghost export"


def test_a_backup_is_read_by_its_export_and_brings_its_images(load, blog):
    export = ghost({"slug": "a", "feature_image": "__GHOST_URL__/content/images/size/w600/a.png"})
    load({"data/blog.json": export, "images/a.png": picture(), "themes/casper/NOTES.md": "Text"})
    assert blog.each("cover")["a"].startswith("/media/a-")


def test_a_file_cut_short_is_refused_with_its_line(load):
    with pytest.raises(Invalid, match=r"ghost\.json, line \d+, column \d+: .*cut short"):
        load(ghost({"slug": "a"})[:-40], "ghost.json")


def test_cards_lose_the_parts_that_need_ghosts_scripts(load, blog):
    html = (
        '<div class="kg-card kg-audio-card"><audio src="https://a.example/a.mp3"></audio>'
        '<div class="kg-audio-title">A talk</div><span>0:00</span></div>'
        '<div class="kg-card kg-signup-card"><div>Email sent!</div></div><p>Words.</p>'
    )
    assert "signing up" in told(load(ghost({"slug": "a", "html": html})))
    assert blog.body("a").source == (
        '<figure><audio controls="" src="https://a.example/a.mp3"></audio>'
        "<figcaption>A talk</figcaption></figure><p>Words.</p>"
    )


def test_the_words_in_an_editor_documents_cards_arrive(load, blog):
    cards = [
        {"type": "toggle", "heading": "Why?", "content": "Because."},
        {"type": "html", "html": "<p>Open</p>", "visibility": None},
        {"type": "html", "html": "<p>Mailed</p>", "visibility": {"showOnWeb": False}},
    ]
    load(ghost({"slug": "a", "html": None, "lexical": json.dumps({"root": {"children": cards}})}))
    assert blog.body("a").source == "<details><summary>Why?</summary>Because.</details><p>Open</p>"


def test_the_covers_credit_is_kept(load, blog):
    meta = [{"post_id": FIRST, "feature_image_caption": "Photo by a friend"}]
    load(ghost({"slug": "a", "feature_image": f"{OLD}/a.png"}, posts_meta=meta))
    assert "Cover: Photo by a friend" in blog.body("a").html


def test_an_unknown_status_or_visibility_is_not_public(load, blog):
    report = load(ghost({"slug": "a", "status": "review"}, {"slug": "b", "visibility": "staff"}))
    assert blog.each("status") == {"a": "draft", "b": "private"}
    assert "Visible only to “staff”" in told(report)


def test_the_placeholder_for_the_site_is_replaced_wherever_it_is(load, blog):
    meta = [{"post_id": FIRST, "feature_image_caption": '<a href="__GHOST_URL__/b/">Credit</a>'}]
    post = {"slug": "a", "feature_image": f"{OLD}/a.png", "custom_excerpt": "See __GHOST_URL__/b/"}
    load(ghost(post, {"slug": "b"}, posts_meta=meta).replace("__/b", "__\\/b", 1))
    assert '<a href="/posts/b">Credit</a>' in blog.body("a").source
    assert blog.posts["a"].excerpt == "See /b/"
