import pytest

from tests.exchange.exports import told, zipped

RYE, OAT = "1a2b3c4d5e6f", "abcdef123456"
ACCOUNT = {
    "README.html": "<html><body>Your archive</body></html>",
    "profile/profile.html": "<html><body>Email address: owner@example.org</body></html>",
    "sessions/sessions-0001.html": "<html><body>192.0.2.7</body></html>",
}


def story(title, body="", address="", *, heading=True):
    published = f"""<p>By <a class="p-author h-card">The Baker</a> on
<time class="dt-published" datetime="2021-03-25T10:00:00.000Z">March 25, 2021</time></p>
<p><a href="https://medium.com/{address}" class="p-canonical">Canonical link</a></p>"""
    repeated = f'<h3 id="a1" class="graf graf--title">{title}</h3>' if heading else ""
    return f"""<!DOCTYPE html><html><head><title>{title}</title></head><body>
<article class="h-entry"><header><h1 class="p-name">{title}</h1></header>
<section data-field="body" class="e-content"><section class="section section--first">\
<div class="section-divider"><hr class="section-divider"></div><div class="section-inner">\
{repeated}{body}</div></section></section>
<footer>{published if address else ""}</footer></article></body></html>"""


POSTS = {
    f"posts/2021-03-25_Rye-{RYE}.html": story("Rye", "<p>Dark.</p>", f"@baker/rye-{RYE}"),
    f"posts/draft_Not-yet-{OAT}.html": story("Not yet", "<p>Soon.</p>"),
    "posts/2021-03-26_Thanks-0123456789ab.html": story(
        "Thanks!",
        '<p class="graf">Thanks! So true.</p>',
        "@baker/thanks-0123456789ab",
        heading=False,
    ),
}
STATUSES = {"rye": "published", "not-yet": "draft", "thanks": "private"}


@pytest.mark.parametrize("packed", [dict, zipped])
@pytest.mark.parametrize("within", ["", "medium-export/"])
def test_only_stories_come_in_and_only_published_ones_are_public(load, blog, packed, within):
    report = load(packed({within + name: text for name, text in (POSTS | ACCOUNT).items()}))
    assert blog.each("status") == STATUSES
    assert "About your account, and not posts (3)" in told(report)


def test_the_posts_folder_or_one_story_will_do(load, blog):
    load(POSTS[f"posts/draft_Not-yet-{OAT}.html"], f"draft_Not-yet-{OAT}.html")
    assert blog.each("status") == {"not-yet": "draft"}
    load(zipped(POSTS))
    assert blog.each("status") == STATUSES


def test_an_export_left_in_a_folder_of_markdown_is_not_published_with_it(load, blog):
    load({"a.md": "Words."} | {f"old/{name}": text for name, text in (POSTS | ACCOUNT).items()})
    assert list(blog.posts) == ["a"]


def test_addresses_feed_ids_and_links_between_stories_survive(load, blog):
    links = f'<a href="https://baker.medium.com/rye-{RYE}?source=x">a</a>'
    links += '<a href="https://medium.com/@other/spelt-ffffff000000">b</a>'
    load(
        POSTS | {"posts/2021_Oat-aaaaaa111111.html": story("Oat", links, "loaves/oat-aaaaaa111111")}
    )
    for address in (f"/@baker/rye-{RYE}", f"/rye-{RYE}", f"/p/{RYE}"):
        assert blog.redirect(address) == "/posts/rye"
    rye = blog.posts["rye"]
    assert (rye.feed_id, rye.byline) == (f"https://medium.com/p/{RYE}", "The Baker")
    assert blog.body("oat").source == '<a href="/posts/rye">a</a>' + links.partition("</a>")[2]


def test_a_story_becomes_plain_html(load, blog):
    body = (
        '<h4 class="graf graf--subtitle">A dark loaf</h4><h3 class="graf" name="b2">Method</h3>'
        '<pre class="graf" data-code-block-lang="c"><span>a &lt; b;<br>  go();</span></pre>'
        '<figure class="graf"><script src="https://gist.github.com/baker/1.js"></script></figure>'
        '<div class="graf graf--mixtapeEmbed"><a href="https://a.example"><strong>Flour</strong>'
        '<br><em>Milled</em>a.example</a><a class="mixtapeImage" href="https://a.example"></a></div>'
    )
    load({f"posts/a-{RYE}.html": story("Rye", body, f"@baker/rye-{RYE}")})
    assert blog.posts["rye"].excerpt == "A dark loaf"
    assert blog.body("rye").source.split("\n") == [
        "<h2>Method</h2>",
        '<pre><code class="language-c">a &lt; b;',
        "  go();</code></pre>",
        '<figure><a href="https://gist.github.com/baker/1">https://gist.github.com/baker/1</a></figure>',
        '<p><a href="https://a.example">Flour</a><br>Milled</p>',
    ]


def test_a_story_cut_short_is_named(load, blog):
    report = load(POSTS | {"posts/cut.html": story("Cut")[:-50]})
    assert (blog.each("status"), "cut.html: The file is cut short" in told(report)) == (
        STATUSES,
        True,
    )
