import re
from urllib.parse import urlsplit

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from blog.errors import TooLarge
from blog.markup import limits
from blog.markup.links import EMBED_HOSTS, rebase
from blog.markup.plain import render_comment
from blog.markup.render import render
from blog.markup.sanitise import TAGS

FRAGMENTS = [
    *"<>\"'`&=/\\ \n\t$#*[]()|~\x00\x1b\ud800\uffff",
    *["<script>", "<style>", "<svg>", "<math>", "<mtext>", "<table>", "<td>", "<pre>", "<h2>"],
    *["</script>", "</style>", "</math>", "</table>", "</pre>", "</h2>", "</a>", "</iframe>"],
    *["<a href=", "<img src=", "<iframe src=", "<input ", "<p ", "<!--", "-->", "<!--more-->"],
    *[" onerror=x ", " style=x ", " id=main ", " name=x ", " title=", " class=embed "],
    *["javascript:x", "java&#1;script:x", "data:text/html,x", "https://youtu.be/abcdefghijk"],
    *["&#1;", "&#xD800;", "&lt;", "&quot;", "\n\n", "```html\n", "## ", "- [x] ", r"\text{", "}"],
]
hostile = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join)
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def assert_harmless(html):
    assert not UNPRINTABLE.search(html)
    for node in LexborHTMLParser(f"<main>{html}</main>").css("main *"):
        assert node.tag in TAGS or urlsplit(node.attrs["src"]).netloc in EMBED_HOSTS
        for name, value in node.attributes.items():
            assert not re.match("on|style|name|srcdoc", name)
            if name in ("href", "src"):
                assert not re.match("javascript:|data:text", "".join((value or "").lower().split()))


@settings(max_examples=400)
@given(hostile, st.sampled_from(["markdown", "html", "text"]))
@example('<a title="><img src=x onerror=x>" id=a>', "html")
@example('<a title="<table <pre <video">x</a>', "html")
@example('<a href="java&#1;script:x">x</a><a href="da&#9;ta:text/html,x">x</a>', "html")
@example("<math><mtext><table><mglyph><style><img src=x onerror=x></style>", "html")
@example('<a class="embed" href="javascript://codepen.io/%0ax">x</a>', "html")
@example(r"$\text{<img src=x onerror=x>}$", "markdown")
def test_nothing_active_or_unprintable_gets_through(source, format):
    rendered = render(source, format)
    assert_harmless(rebase(rendered.html, "/blog"))
    headings = "".join(heading.id + heading.text for heading in rendered.headings)
    assert not UNPRINTABLE.search(rendered.text + rendered.code + rendered.excerpt + headings)


@given(hostile)
def test_a_comment_holds_only_paragraphs_and_links(text):
    html = render_comment(text)
    assert_harmless(html)
    assert {node.tag for node in LexborHTMLParser(html).css("body *")} <= {"p", "br", "a"}


def test_figures_players_and_alignment_survive():
    shown = LexborHTMLParser(
        render(
            '<figure class="alignleft site-header"><video src="/v.mp4" autoplay></video>'
            "<figcaption>c</figcaption></figure><details open><summary>s</summary></details>"
            '<p style="color:red; text-align: center">p</p>',
            "html",
        ).html
    )
    assert shown.css_first("figure").attrs["class"] == "alignleft"
    assert set(shown.css_first("video").attributes) == {"src", "controls", "preload"}
    assert shown.css_first("details[open] summary")
    assert shown.css_first("p").attributes == {"align": "center"}


def test_what_was_removed_is_named_and_its_text_is_not_prose():
    rendered = render("<p>a</p><script>b</script><form><input name=c></form><font>d</font>", "html")
    assert (rendered.html, rendered.text) == ("<p>a</p>d", "a\nd")
    assert rendered.hidden == ("form", "script")


def test_an_embedded_photo_is_shown_but_never_indexed():
    address = "data:image/png;base64," + "A" * 5_400_000
    rendered = render(f"Look ![]({address})", "markdown")
    assert address in rendered.html
    assert rendered.text == "Look"


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("a" * (limits.MAX_CHARACTERS + 1), limits.MAX_CHARACTERS),
        ("> " * 50_000 + "a", limits.MAX_DEPTH),
        ("<div>" * 50_000, limits.MAX_DEPTH),
        ("<p><b>" * 300 + "<p>a" * 5_000, limits.MAX_DEPTH),
        ("<br>" * (limits.MAX_TAGS + 1), limits.MAX_TAGS),
        ("&" * 200_000, limits.MAX_AMPERSANDS),
        ("|a" * 3_000 + "\n" + "|-" * 3_000 + "\n" + "a\n" * 3_000, limits.MAX_TABLE_CELLS),
    ],
    ids=["length", "quotes", "divs", "reopened", "tags", "ampersands", "cells"],
)
def test_a_post_past_a_limit_is_refused_with_that_limit(source, limit):
    with pytest.raises(TooLarge, match=f"{limit:,}"):
        render(source, "markdown")


def test_a_long_post_of_ordinary_shape_is_accepted():
    section = "## Part\n\nSome **bold** words.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    assert len(render(section * 2_000, "markdown").headings) == 2_000
