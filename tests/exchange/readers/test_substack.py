import json
from html import escape

import pytest

from blog.errors import Invalid
from tests.exchange.exports import told, zipped

HEADINGS = "post_id,post_date,is_published,type,audience,title,subtitle,podcast_url"
DATE = "2021-03-25T10:00:00.000Z"
ROWS = [
    f"1.open,{DATE},true,newsletter,everyone,Open,A loaf,",
    f"2.paid,{DATE},true,newsletter,only_paid,Paid,,",
    f"3.signed-up,{DATE},true,newsletter,only_free,Signed up,,",
    f"4.mailed,{DATE},true,adhoc_email,everyone,Mailed,,",
    f"5.odd,{DATE},true,newsletter,friends,Odd,,",
    f"6.walled,{DATE},true,newsletter,everyone,Walled,,",
    "7.draft,,false,newsletter,everyone,Draft,,",
    f"8.story,{DATE},true,page,everyone,Story,,",
]
STATUSES = {"open": "published", "story": "published", "draft": "draft"} | dict.fromkeys(
    ["paid", "signed-up", "mailed", "odd", "walled", "unlisted"], "private"
)


def export(table=None, text="<p>Words.</p>"):
    return {f"posts/{row.partition(',')[0]}.html": text for row in ROWS} | {
        "posts.csv": table or "\n".join([HEADINGS, *ROWS]),
        "posts/6.walled.html": '<p>Free</p><div class="paywall-jump"></div><p>Paid</p>',
        "posts/9.unlisted.html": "<p>Words.</p>",
        "posts/1.opens.csv": "post_id,timestamp,email,post_audience\n1,,a@example.org,everyone",
        "email_list.loaves.csv": "email,active_subscription\na@example.org,true",
    }


def drawn(kind, tag="div", **data):
    return f'<{tag} class="{kind}" data-attrs="{escape(json.dumps(data))}"></{tag}>'


@pytest.mark.parametrize("packed", [dict, zipped])
def test_only_what_was_on_the_web_for_everyone_is_public(load, blog, packed):
    report = load(packed(export()))
    assert blog.each("status") == STATUSES
    assert "Sent by email only" in told(report)
    assert "email_list.loaves.csv" in report.names("skipped")


def test_a_list_saved_by_a_spreadsheet_is_the_same(load, blog):
    lines = ["sep=;", "My posts;;", HEADINGS.upper(), *ROWS, ",,,"]
    table = "\r\n".join(lines).replace(",", ";").replace("true", "TRUE")
    load(export(table.encode("utf-16")))
    assert blog.each("status") == STATUSES


def test_addresses_feed_ids_and_links_between_posts_survive(load, blog):
    load(export(text='<a href="https://loaves.substack.com/p/story?utm_source=x">a</a>'))
    post = blog.posts["open"]
    assert (post.feed_id, post.excerpt) == ("https://loaves.substack.com/p/open", "A loaf")
    assert [blog.redirect(path) for path in ("/p/open", "/feed")] == ["/posts/open", "/feed.xml"]
    assert blog.body("open").source == '<a href="/story">a</a>'


def test_the_list_without_its_texts_is_refused(load):
    with pytest.raises(Invalid, match="whole export"):
        load(export()["posts.csv"], "posts.csv")


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            '<a class="image-link" href="//a.example"><picture><source srcset="//b.example/a 1x">'
            '<img alt="A" src="https://substackcdn.com/image/fetch/w_1456,c_limit/'
            'https%3A%2F%2Fa.example%2Fa.png"></picture><div class="image-link-expand">x</div></a>',
            '<picture><img src="https://a.example/a.png" alt="A"></picture></a>',
        ),
        (drawn("latex-rendered", persistentExpression="x^2"), "<msup><mi>x</mi>"),
        (f"<p>By {drawn('mention-wrap', 'span', name='A & B')}.</p>", "<p>By A &amp; B.</p>"),
        (
            drawn("image-gallery-embed", gallery={"images": [{"src": "//a.example/a.png"}]}),
            '<figure class="gallery"><figure><img src="//a.example/a.png"',
        ),
        (
            drawn("digest-post-embed", title="Flour", canonical_url="https://a.example/p"),
            '<a href="https://a.example/p">Flour</a>',
        ),
        (
            '<p>A<a class="footnote-anchor" href="#footnote-1">1</a></p><div class="footnote">'
            '<a id="footnote-1">1</a><div class="footnote-content"><p>Note</p></div></div>',
            'footnote-1"><p>Note</p></li></ol></section>',
        ),
        (
            '<p>A</p><div class="subscription-widget-wrap-editor"><p>Sign up!</p></div>'
            '<p class="button-wrapper"><a class="button" href="/subscribe?">Now</a></p><p>B</p>',
            "<p>A</p><p>B</p>",
        ),
    ],
)
def test_what_substacks_scripts_draw_becomes_html(load, blog, stored, shown):
    load(export(text=stored))
    assert shown in blog.body("open").source


def test_what_cannot_be_drawn_is_reported(load):
    assert "poll-embed in Open" in told(load(export(text=drawn("poll-embed", id=1))))
