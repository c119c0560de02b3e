import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from blog.markup import highlight
from blog.markup.render import render
from blog.resources import STATIC


def block(language, code):
    return LexborHTMLParser(render(f"````{language}\n{code}\n````", "markdown").html)


def test_code_is_coloured_by_its_named_language_and_reachable_by_keyboard():
    shown = block("Python", "def f(): return '<b>'  # why")
    assert [(span.attrs["class"], span.text()) for span in shown.css("pre[tabindex='0'] span")] == [
        ("k", "def"),
        ("nf", "f"),
        ("k", "return"),
        ("s", "'<b>'"),
        ("c", "# why"),
    ]


@pytest.mark.parametrize("language", ["", "no-such-language"])
def test_a_language_is_never_guessed(language):
    assert not block(language, "#!/usr/bin/env python\nimport os").css("span")


def test_code_in_an_html_post_is_coloured_too():
    rendered = render('<pre class="language-c">#include &lt;x.h&gt;<br>int x;</pre>', "html")
    assert rendered.code == "#include <x.h>\nint x;"
    assert '<span class="nb">int</span>' in rendered.html


def test_a_huge_block_is_shown_whole_but_plain():
    code = "x = 1\n" * highlight.MAX_BLOCK
    shown = block("python", code)
    assert shown.css_first("code").text() == code + "\n"
    assert not shown.css("span")


@given(
    st.sampled_from(["python", "pycon", "console", "html", "yaml", "json", "http", "markdown"]),
    st.text(" \t\n<>&\"'#$\\{}:-=aé1"),
)
def test_colouring_never_changes_the_code(language, code):
    assert block(language, code).css_first("code").text() == code + "\n"


def luminance(colour):
    channels = [value / 255 for value in bytes.fromhex(colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_every_colour_has_aa_contrast_in_light_and_dark():
    light, dark = (STATIC / "code.css").read_text().split("@media")
    for rules, background in ((light, "f6f5f1"), (dark, "1d1e22")):
        colours = re.findall(r"--code-\w+: #(\w{6})", rules)
        assert colours
        for colour in colours:
            darker, lighter = sorted([luminance(colour), luminance(background)])
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, colour
