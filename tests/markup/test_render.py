import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.errors import TooLarge
from blog.markup.anchors import Heading
from blog.markup.elements import Picture
from blog.markup.render import render
from blog.resources import STATIC


def page(source, format="markdown", images=None):
    return LexborHTMLParser(render(source, format, images).html)


@pytest.mark.parametrize(
    "typed",
    [
        "$5 and $10",
        "between $5-$10, or US$7",
        "$5 a month or 50$ a year",
        "copy it to $HOME/$USER",
        "Flour costs 100$-200$ a sack, or 3$/4$ a pound",
        "The café is rated $$ or $$$ by guests",
        "from $ to $$$$, mostly $$-$$$, or $$, $$$",
        "A plan is $20 a month. We paid 5$ each.",
        "$5 + tax and shipping = 7$",
        "It lives in $HOME/$(whoami), in ${dir}/${file} or in $PATH:$HOME",
        "set $user.$host and $prefix_$name",
        "kill $$ and then echo $$",
        "原价$5，现在只要3$",
        "{{ x }} and {% y %}",
        "烤3~5分钟，180~200度",
        "a List<String> of names",
        "add a <script> tag, and the rest survives",
        r"$\nonsense{x}$",
    ],
)
def test_what_only_looks_like_markup_is_shown_as_typed(typed):
    assert page(typed).body.text().strip() == typed


def test_double_tildes_strike_out_and_one_survives_in_an_address():
    rendered = render("~~gone~~ https://example.com/~me", "markdown")
    assert "<del>gone</del>" in rendered.html
    assert 'href="https://example.com/~me"' in rendered.html


def test_a_table_is_aligned_without_styles_and_scrolls_by_keyboard():
    shown = page("| a | b |\n|:-:|--:|\n| 1 | 2 |")
    assert [cell.attrs["align"] for cell in shown.css("td")] == ["center", "right"]
    assert shown.css_first(".table-scroll[tabindex='0'] > table")


def test_each_task_is_labelled_by_its_own_text():
    boxes = page("- [x] Buy *flour*\n  - [ ] Rye").css("input[type=checkbox][disabled]")
    assert [(box.attrs["aria-label"], "checked" in box.attrs) for box in boxes] == [
        ("Buy flour", True),
        ("Rye", False),
    ]


def test_footnotes_link_both_ways_and_leave_no_marks_in_the_text():
    source = "Bread[^注] and bread[^注].\n\n[^注]: A loaf."
    shown = page(source)
    targets = {"#" + node.id for node in shown.css("[id]")}
    assert {link.attrs["href"] for link in shown.css("a")} == targets
    assert len(targets) == 3
    assert render(source, "markdown").text == "Bread and bread.\nA loaf."


def test_headings_get_unique_ids_that_links_follow():
    source = (
        "[up](#set-up) [talk](#comments)\n\n## Set up!\n\n## Set up\n\n### हिंदी {#own}\n\n## हिंदी"
    )
    assert render(source, "markdown").headings == (
        Heading(2, "set-up", "Set up!"),
        Heading(2, "set-up-1", "Set up"),
        Heading(3, "own", "हिंदी"),
        Heading(2, "हिंदी", "हिंदी"),
    )
    assert [link.attrs["href"] for link in page(source).css("p a")] == ["#set-up", "#comments"]


def test_ids_written_in_html_are_kept():
    shown = page('<h2 id="Step.1">T</h2><a name="old">x</a><p id="old"><b id="">y</b></p>', "html")
    assert [node.id for node in shown.css("[id]")] == ["Step.1", "old", "old-1"]
    assert not shown.css("[name]")


def test_only_an_id_that_the_page_uses_is_renamed_and_links_follow_it():
    shown = page("[a](#comments) [b](/posts/x#comments)\n\n## Comments\n\n## Comment style")
    assert [node.id for node in shown.css("[id]")] == ["post-comments", "comment-style"]
    links = [link.attrs["href"] for link in shown.css("p a")]
    assert links == ["#post-comments", "/posts/x#comments"]


def test_formulas_become_mathml_whose_layout_classes_have_rules():
    source = r"$x^2$ and $n$th" + "\n\n$$\\begin{aligned}a&=b\\\\c&=d\\end{aligned}$$"
    shown = page(source)
    assert len(shown.css("math")) == 3
    assert not shown.css("[style]")
    used = {name for cell in shown.css("mtd") for name in cell.attrs["class"].split()}
    styled = re.findall(r"\.(math-[\w-]+)", (STATIC / "markup.css").read_text())
    assert {"math-left", "math-right"} <= used <= set(styled)


def test_library_images_gain_sizes_and_every_image_loads_lazily():
    library = {"/media/a.jpg": Picture(2000, 1000, "/media/a.480w.jpg 480w, /media/a.jpg 2000w")}
    source = (
        '![A](/media/a.jpg) <img src="/media/a.jpg" width="300"> ![](https://example.com/b.png)'
    )
    full, small, remote = (
        image.attributes for image in page(source, images=library.get).css("img")
    )
    assert (full["width"], full["height"]) == ("2000", "1000")
    assert full["srcset"] == library["/media/a.jpg"].srcset
    assert (small["height"], small["sizes"]) == ("150", "(max-width: 300px) 100vw, 300px")
    assert "srcset" not in remote
    assert {image["loading"] for image in (full, small, remote)} == {"lazy"}


def test_a_link_around_an_undescribed_image_has_a_name():
    unnamed, named = page("[![](/a.png)](/a) [![Map](/b.png)](/b)").css("a")
    assert unnamed.attrs["aria-label"]
    assert "aria-label" not in named.attrs


def test_prose_code_and_link_text_are_kept_apart():
    rendered = render(
        "# Title\n\nOne *line*\nwrapped, [a &amp; b](/x).\n\n```\ncode()\n```\n\n- x\n- y\n\n"
        "| p | q |\n|-|-|\n\n<script>secret()</script>",
        "markdown",
    )
    assert rendered.text == "Title\nOne line wrapped, a & b.\nx\ny\np q"
    assert (rendered.code, rendered.linked, rendered.words) == ("code()", "a & b", 11)


def test_the_excerpt_skips_headings_and_is_cut_at_a_word():
    excerpt = render("## Intro\n\n" + "sourdough " * 50, "markdown").excerpt
    assert excerpt == " ".join(["sourdough"] * 20) + "…"


def test_the_excerpt_ends_at_a_more_comment_unless_that_is_in_code():
    rendered = render("Use `<!--more-->` here.\n\n<!-- more -->\n\nThe rest.", "markdown")
    assert rendered.excerpt == "Use <!--more--> here."
    assert "wbr" not in rendered.html


def test_chinese_is_measured_and_cut_by_characters():
    rendered = render("面包好吃。" * 100, "markdown")
    assert rendered.words == 200
    assert 195 <= len(rendered.excerpt) <= 201


def test_plain_text_keeps_its_lines_and_its_symbols():
    html = render("a <b> *c*\r\nd\r\n\r\ne", "text").html
    assert html == "<p>a &lt;b&gt; *c*<br>\nd</p>\n<p>e</p>"


def test_an_empty_post_renders_to_nothing():
    rendered = render("", "markdown")
    assert (rendered.html, rendered.excerpt, rendered.words) == ("", "", 0)


def test_no_id_of_a_posts_page_is_given_to_a_heading(client, publish):
    body = "## Main\n\n## Related\n\n## Comments\n\n## Comment held\n\n## Site main"
    shown = LexborHTMLParser(client.get(publish(body=body).path).text)
    ids = [node.id for node in shown.css("[id]")]
    assert len(ids) == len(set(ids))
    assert [node.id for node in shown.css(".prose h2")][:2] == ["main", "related"]


@pytest.mark.parametrize(
    "typed",
    ["$n log n$", "H$_2$O", "$-$", "$modulus - x$", "$n$th", "$$ x $$", "$x=$ 5"],
)
def test_a_formula_is_typeset_beside_a_price(typed):
    shown = page(f"For $5 or **6**$ you get `$` and {typed}.")
    assert (len(shown.css("math")), shown.css_first("strong").text()) == (1, "6")


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("配方见https://example.org/rye。明天再试。", "https://example.org/rye"),
        ("配方见 https://example.org/rye，明天", "https://example.org/rye"),
        ("请到https://example.org/rye了解", "https://example.org/rye"),
        ("https://example.orgを見て", "https://example.org"),
        ("（https://example.org/wiki/黑麦）", "https://example.org/wiki/黑麦"),
        ("见 https://example.org/item/C语言 吧", "https://example.org/item/C语言"),
    ],
)
def test_an_address_needs_no_spaces_around_it_in_chinese_or_japanese(typed, address, format):
    shown = page(typed, format)
    assert ([a.text() for a in shown.css("a")], shown.body.text().strip()) == ([address], typed)


def test_addresses_in_links_and_code_are_left_as_they_are():
    shown = page("见[这里](https://example.org/a，b)和`见https://example.org。`")
    assert (len(shown.css("a")), shown.css_first("code").text()) == (1, "见https://example.org。")


@pytest.mark.parametrize("format", ["markdown", "html"])
@pytest.mark.parametrize(
    "typed",
    [
        '<span style="color:red; DISPLAY : none !important">a <b>note</b></span>',
        "<div hidden><p hidden>note</p></div>",
        "<p style='visibility:hidden'>note</p>",
        '<iframe src="https://example.org/note" style="display:none"></iframe>',
        '<style>p {color:red} b, .aside {display:none}</style><p class="aside">note</p>',
    ],
)
def test_what_a_browser_would_hide_is_not_shown(typed, format):
    rendered = render(f"Seen {typed}", format)
    assert (rendered.text, "note" in rendered.html) == ("Seen", False)
    assert "hidden text" in rendered.hidden


def test_what_is_hidden_on_some_screens_only_is_shown():
    sheet = "<style>@media print { .aside {display:none} }</style>"
    assert render(f'{sheet}<p class="aside">Seen</p>', "html").text == "Seen"


def test_emphasis_by_style_keeps_its_meaning():
    typed = (
        '<b style="font-weight:normal"><span style="text-decoration: line-through">50 g</span> '
        '<span style="font-weight:700;font-style:italic">5 g</span></b>'
    )
    assert render(typed, "html").html == "<span><s>50 g</s></span> <span><i><b>5 g</b></i></span>"


def test_a_lexer_that_never_ends_leaves_the_code_plain():
    rendered = render("```c\nx" + "\n" * 25_000 + "```", "markdown")
    assert (rendered.code, "<span" in rendered.html) == ("x", False)


@pytest.mark.parametrize("marker", [">", "> ", "- > ", "[^a]: "])
def test_endless_quotes_are_refused_before_they_are_parsed(marker, monkeypatch):
    monkeypatch.delattr("comrak.render_markdown")
    with pytest.raises(TooLarge, match="deep"):
        render(marker * 100_000, "markdown")


def test_a_formula_on_lines_of_its_own_may_be_in_words():
    assert page("So:\n\n$$\nnet income = gross income - tax\n$$\n").css_first("math")
