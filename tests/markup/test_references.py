import pytest

from blog.markup.references import Reference, readdressed, references
from blog.markup.render import render


def test_links_images_players_and_other_sizes_are_found_with_their_words():
    source = (
        '[a *fine* loaf](/a) ![Crumb](b.png) `[no](/code)` <a name="x">anchor</a>\n\n'
        '<video src="c.mp4" poster="d.jpg"></video><img src="e.png" srcset="f.png 1x, g.png 2x">'
    )
    found = list(references(render(source, "markdown").html))
    assert found[:2] == [Reference("/a", "a fine loaf", False), Reference("b.png", "Crumb", True)]
    assert [each.address for each in found[2:]] == ["c.mp4", "d.jpg", "e.png", "f.png", "g.png"]


@pytest.mark.parametrize(
    "text",
    [
        '[x](@) and [y](@ "title") and [z](<@>) and ![i](@)',
        "[x][ref] and [ref]\n\n[ref]: @ 'title'",
        "> [x][ref]\n>\n> [ref]:\n> @",
        "<a href=\"@\">x</a> <A HREF='@'>y</A> <a href=@>z</a>",
        '<img src="/other" srcset="/other 1x, @ 2x">',
        "[/old](@), not /old, [longer](/older) or [deeper](/old/x) or [part](/old#x)",
        "[x](@) [y](/old?q=x) [z](/old?from=/old) [w](/old.box)",
        "`[x](/old)` [x](@)\n\n```\n[x](/old)\n```\n\n    [x](/old)\n\n<code>href=/old</code>",
        '\\[x\\](/old) $[x](/old)$ <!-- <a href="/old"> --> [x](@)\r\n',
        "- item\n\n    [x](@)\n\n| a |\n|---|\n| [x](@) |\n\nmention0x[^1]\n\n[^1]: [x](@)",
    ],
)
def test_only_the_links_change(text):
    changed = readdressed(text.replace("@", "/old"), "markdown", {"/old": "/new"})
    assert changed == (text.replace("@", "/new"), {"/old"})


@pytest.mark.parametrize(
    "spelt",
    ["/café", "/caf%C3%A9", "/caf%c3%a9", "/caf&eacute;", r"/a\_b", "/a?x=1&amp;y=2", "/a(b)"],
)
def test_an_address_is_found_however_it_is_escaped(spelt):
    (link,) = references(render(f"[x]({spelt})", "markdown").html)
    assert readdressed(f"[x]({spelt})", "markdown", {link.address: "/new"})[0] == "[x](/new)"


@pytest.mark.parametrize("format", ["markdown", "text"])
def test_a_bare_address_changes(format):
    text = "See @. Or (@), 见@了解"
    old, new = "https://example.org/old", "https://example.org/new"
    assert readdressed(text.replace("@", old), format, {old: new})[0] == text.replace("@", new)


def test_markdown_in_an_html_post_is_text():
    assert readdressed("<p>[x](/old)</p>", "html", {"/old": "/new"}) == ("<p>[x](/old)</p>", set())
