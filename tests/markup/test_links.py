import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.markup.links import rebase
from blog.markup.plain import render_comment
from blog.markup.render import render

YOUTUBE = "https://www.youtube-nocookie.com/embed/abcdefghijk"


def frames(source, format="markdown"):
    return [
        frame.attributes for frame in LexborHTMLParser(render(source, format).html).css("iframe")
    ]


@pytest.mark.parametrize("base", ["/blog", "https://example.com/blog"])
def test_every_root_relative_address_is_rebased(base):
    html = (
        '<a href="{0}/posts/a">a</a><img src="{0}/a.jpg" srcset="{0}/a.jpg 1x, {0}/b.jpg 2x">'
        '<video src="{0}/v.mp4" poster="{0}/p.jpg"></video>'
    )
    assert rebase(html.format(""), base) == html.format(base)


def test_text_code_and_other_addresses_are_not_rebased():
    source = (
        'href="/a" `<a href="/a">` [b](//example.com/b) [c](#c) [d](d \' href="/e"\')\n\n'
        '<img srcset="https://example.com/w_1,/f.jpg 1x">'
    )
    html = render(source, "markdown").html
    assert rebase(html, "/blog") == html


@pytest.mark.parametrize(
    ("address", "player"),
    [
        ("https://www.youtube.com/watch?v=abcdefghijk&t=1m5s", YOUTUBE + "?start=65"),
        ("https://youtu.be/abcdefghijk?si=tracker", YOUTUBE),
        ("https://youtube.com/shorts/abcdefghijk", YOUTUBE),
        ("https://vimeo.com/12345", "https://player.vimeo.com/video/12345?dnt=1"),
    ],
)
def test_a_video_address_alone_in_a_paragraph_becomes_a_private_player(address, player):
    [frame] = frames(f"Watch:\n\n{address}\n")
    assert frame["src"] == player
    assert frame["title"].endswith("video")


@pytest.mark.parametrize(
    "source",
    [
        "See https://youtu.be/abcdefghijk",
        "[A talk](https://youtu.be/abcdefghijk)",
        "https://www.youtube.com/channelname",
        "    https://youtu.be/abcdefghijk",
    ],
)
def test_other_video_links_stay_links(source):
    assert not frames(source)


def test_a_pasted_player_keeps_its_title_and_nothing_dangerous():
    pasted = (
        '<iframe title="Talk" srcdoc="x" onload="x()" src="//www.youtube.com/embed/abcdefghijk">'
    )
    [frame] = frames(pasted + "</iframe>", "html")
    assert (frame["src"], frame["title"]) == (YOUTUBE, "Talk")
    assert not {"srcdoc", "onload"} & set(frame)


@pytest.mark.parametrize(
    "host", ["example.com", "player.vimeo.com.example.com", "player.vimeo.com@example.com"]
)
def test_a_frame_from_another_host_becomes_a_link_and_is_reported(host):
    rendered = render(f'<iframe src="https://{host}/video/1"></iframe>', "html")
    assert "<iframe" not in rendered.html
    assert f'href="https://{host}/video/1"' in rendered.html
    assert rendered.hidden == (f"iframe from {host.rpartition('@')[2]}",)


def test_a_comment_is_text_with_paragraphs_and_unendorsed_links():
    address = "https://example.com/Mercury_(planet)"
    link = f'<a href="{address}" rel="nofollow ugc">{address}</a>'
    html = render_comment(f"<b>Hi</b>\x00\n\n(See {address}).")
    assert html == f"<p>&lt;b&gt;Hi&lt;/b&gt;</p>\n<p>(See {link}).</p>"
