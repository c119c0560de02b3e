from datetime import UTC, datetime

import pytest

from blog.errors import Invalid
from blog.exchange.readers import formats
from blog.exchange.record import Source
from tests.exchange.exports import OLD, told

MARCH_3 = datetime(2021, 3, 3, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: 'Rye: a loaf'\ndate: 2021-03-03\ntags: [no, 3.10]\n---\nText",
        "---\nTitle: Rye: a loaf\nDATE: March 3, 2021\nTags:\n  - no\n  - 3.10\n---\n\nText\n",
        '+++\ntitle = "Rye: a loaf"\ndate = 2021-03-03\n'
        '[taxonomies]\ntags = ["no", 3.10]\n+++\nText',
        '{\n"title": "Rye: a loaf", "date": "2021-03-03", "tags": "no, 3.10"\n}\nText',
        "Title: Rye: a loaf\nDate: 2021-03-03 0:00\nTags: no, 3.10\n\nText",
        "\ufeff---\r\ndate: 2021-03-03\r\ntags: no; 3.10\r\n---\r\n# Rye: a loaf\r\n\r\nText\r\n",
    ],
)
def test_every_kind_of_front_matter_gives_the_same_post(load, blog, text):
    load(text, "rye.md")
    assert (blog.posts["rye"].title, blog.posts["rye"].published_at) == ("Rye: a loaf", MARCH_3)
    assert (blog.filing["rye"], blog.body("rye").source) == ((None, ["no", "3.10"]), "Text")


@pytest.mark.parametrize("title", ["no", "3.10", "Notes #3", "[Draft] one", "@home", "*Rye*"])
def test_a_title_is_the_text_as_typed(load, blog, title):
    load(f"---\ntitle: {title}\ndraft: true\n---\nText", "a.md")
    assert (blog.posts["a"].title, blog.posts["a"].status) == (title, "draft")


def test_with_no_front_matter_the_file_name_gives_title_and_date(load, blog):
    load("Todo: bake\n\n---\n", "2021-03-03-rye-bread.md")
    post = blog.posts["rye-bread"]
    assert (post.title, post.published_at) == ("Rye bread", MARCH_3)
    assert blog.body("rye-bread").source.startswith("Todo: bake")


def test_an_html_page_gives_its_article(load, blog):
    page = """<html><head><title>Rye | My site</title><meta name="date" content="2021-03-03"></head>
<body><nav>Menu</nav><article><h1>Rye</h1><p>Text</p></article></body></html>"""
    load(page, "rye.html")
    assert (blog.posts["rye"].title, blog.posts["rye"].published_at) == ("Rye", MARCH_3)
    assert blog.body("rye").source == "<p>Text</p>"


@pytest.mark.parametrize(
    ("name", "header", "status"),
    [
        ("a.md", "draft: true", "draft"),
        ("a.md", "Draft: Yes", "draft"),
        ("a.md", "draft: ture", "draft"),
        ("a.md", "published: false", "draft"),
        ("a.md", "status: review", "draft"),
        ("_drafts/a.md", "title: A", "draft"),
        ("a.md", "Status: hidden", "private"),
        ("a.md", "password: word", "private"),
        ("a.md", "expiryDate: 2001-01-01", "private"),
        ("a.md", "date: 2999-01-01", "scheduled"),
        ("a.md", "date: 2001-01-01\npublishDate: 2999-01-01", "scheduled"),
        ("a.md", "draft: false", "published"),
    ],
)
def test_what_was_not_public_is_not(load, blog, name, header, status):
    load({name: f"---\n{header}\n---\nText"})
    assert blog.each("status") == {"a": status}


@pytest.mark.parametrize(
    "rule",
    [
        {"wip/_index.md": "---\ncascade:\n  draft: true\n---"},
        {"wip/_index.md": "+++\ndraft = true\n+++"},
        {"wip/wip.json": '{"permalink": false}'},
        {"wip/_index.fr.md": "---\ncascade:\n  - draft: true\n---"},
    ],
)
def test_a_folder_that_was_held_back_is_still(load, blog, rule):
    load({"wip/a.md": "Text", "done/b.md": "Text"} | rule)
    assert blog.each("status") == {"a": "draft", "b": "published"}


def test_front_matter_that_is_left_behind_is_reported(load):
    assert "mood in a.md" in told(load("---\nlayout: post\nmood: glad\n---\nText", "a.md"))


def test_a_bad_file_is_named_and_the_rest_come_in(load, blog):
    bad = {
        "ambiguous.md": "---\ndate: 03/04/2021\n---\nText",
        "unclosed.md": "---\ntitle: A\ndraft: true\nText",
        "broken.md": "+++\ntitle = \n+++\nText",
        "long.md": "# " + "x" * 2000,
    }
    report = load({"good.md": "Text"} | bad)
    assert set(blog.posts) == {"good"}
    assert {line.partition(":")[0] for line in report.names("bad")} == set(bad)
    with pytest.raises(Invalid, match=r"a\.md: .*ambiguous"):
        load(bad["ambiguous.md"], "a.md")


def test_a_jekyll_site_keeps_its_pages_addresses_and_links(load, blog):
    report = load(
        {
            "_config.yml": f"url: {OLD}\npermalink: /:year/:title/\ntimezone: Asia/Tokyo",
            "_posts/2021-03-03-rye.md": "---\ntags: rye oven\nredirect_from: /bread\n---\nText",
            "_posts/2021-03-04-b.md": "[a]({% post_url 2021-03-03-rye %}) "
            "[b]({{ site.baseurl }}/2021/rye/#top)",
            "_layouts/post.html": "{{ content }}",
            "_site/2021/rye/index.html": "<p>Text</p>",
            "README.md": "How to build",
            "colophon.md": "---\ntitle: Colophon\n---\nText",
        }
    )
    assert blog.each("kind") == {"rye": "post", "b": "post", "colophon": "page"}
    assert blog.filing["rye"] == (None, ["rye", "oven"])
    assert blog.posts["rye"].published_at == datetime(2021, 3, 2, 15, tzinfo=UTC)
    assert blog.posts["rye"].feed_id == f"{OLD}/2021/rye"
    assert blog.body("b").source == "[a](/posts/rye) [b](/posts/rye#top)"
    assert blog.redirect("/2021/rye/") == blog.redirect("/bread") == "/posts/rye"
    assert "README.md" in told(report)


def test_a_hugo_site_keeps_its_bundles_addresses_and_links(load, blog):
    load(
        {
            "hugo.toml": f'baseURL = "{OLD}/"\n[languages.en]\n[languages.fr]',
            "archetypes/default.md": "---\ntitle: x\n---",
            "content/blog/_index.md": "A list",
            "content/blog/rye/index.md": "Text",
            "content/blog/rye/index.fr.md": "---\nslug: seigle\n---\nTexte",
            "content/blog/rye/notes.md": "Never published",
            "content/blog/b.md": '[a]({{< ref "rye" >}}) [b](../rye/)\n\n[c]: rye/index.md "Rye"',
        }
    )
    assert blog.each("lang") == {"rye": None, "b": None, "seigle": "fr", "notes": None}
    assert blog.posts["notes"].status == "draft"
    assert blog.body("b").source == '[a](/posts/rye) [b](/posts/rye)\n\n[c]: /posts/rye "Rye"'
    assert (blog.redirect("/blog/rye/"), blog.redirect("/index.xml")) == ("/posts/rye", "/feed.xml")


def test_folders_of_notes_are_categories_and_links_between_notes_work(load, blog):
    links = "[a](../bread/Rye%20loaf.md) [[Rye loaf|b]] [c]({filename}/bread/install.md) [[1]]"
    load(
        {
            "bread/Rye loaf.md": "A",
            "bread/install.md": "# B\nB",
            "tools/install.md": f"# C\n{links}",
        }
    )
    assert blog.filing == {
        "rye-loaf": ("bread", []),
        "install": ("bread", []),
        "install-2": ("tools", []),
    }
    assert (
        blog.body("install-2").source
        == "[a](/posts/rye-loaf) [b](/posts/rye-loaf) [c](/posts/install) [[1]]"
    )


@pytest.mark.parametrize(
    ("written", "converted"),
    [
        (
            "{% highlight c linenos %}\n#include <x.h>\n{% endhighlight %}",
            "```c\n#include <x.h>\n```",
        ),
        ("{{< highlight go >}}\n{{ .X }}\n{{< /highlight >}}", "```go\n{{ .X }}\n```"),
        ("{% raw %}\n{{ site.baseurl }}\n{% endraw %}", "{{ site.baseurl }}"),
        ("```\n{% raw %}\n{{ x }}\n{% endraw %}\n```", "```\n{{ x }}\n```"),
        ("    :::python\n    if x:\n\n        y()", "```python\nif x:\n\n    y()\n```"),
        ("[a]({{ site.url }}){% comment %}Unsaid{% endcomment %}", "[a](/)"),
        (
            "{% gist someone 12 %}",
            '<a href="{0}">{0}</a>'.format("https://gist.github.com/someone/12"),
        ),
        ("`{{</* ref */>}}`", "`{{< ref >}}`"),
        (
            "{{< youtube abcdefghijk >}}",
            '<iframe src="https://www.youtube.com/watch?v=abcdefghijk"></iframe>',
        ),
        (
            '{{ youtube(id="abcdefghijk") }}',
            '<iframe src="https://www.youtube.com/watch?v=abcdefghijk"></iframe>',
        ),
        (
            '{{< figure src="/a.png" alt="A" caption="B & C" >}}',
            '<figure><img src="/a.png" alt="A"><figcaption>B &amp; C</figcaption></figure>\n',
        ),
        ('[a]({{ "/gone/" | relative_url }}){:target="_blank"}', "[a](/gone/)"),
    ],
)
def test_template_tags_are_converted(load, blog, written, converted):
    load(f"Before\n\n{written}\n\nAfter", "a.md")
    assert blog.body("a").source == f"Before\n\n{converted}\n\nAfter"


@pytest.mark.parametrize(
    "code",
    [
        "`{% raw %}` and `{% endraw %}`",
        "```\n{{< youtube x >}} [a](a.md)\n```",
        "- item\n\n    ~~~\n    {{ site.baseurl }}\n    ~~~",
        "    {% post_url a %} [a](a.md)",
        '<pre><a href="a.md">{{ site.baseurl }}</a></pre>',
    ],
)
def test_tags_and_links_inside_code_stay(load, blog, code):
    report = load({"a.md": f"Before\n\n{code}\n\nAfter"})
    assert blog.body("a").source == f"Before\n\n{code}\n\nAfter"
    assert "Unknown" not in told(report)


def test_an_unknown_tag_stays_and_is_reported(load, blog):
    assert "{% include note.html %} in a.md" in told(load("{% include note.html %}", "a.md"))
    assert blog.body("a").source == "{% include note.html %}"


@pytest.mark.parametrize("key", ["lock: true", "passcode: 12", "pwd: rye", "listed: false"])
def test_other_words_for_a_lock_keep_a_post_private(read, key):
    assert read({"a.md": f"---\n{key}\n---\nText"})["a.md"].status == "private"


def test_an_org_header_is_front_matter(read):
    site = read(
        {
            "a.md": "#+TITLE: Rye\n#+date: <2021-03-25 Thu>\n#+tags[]: bread oven\n\nText",
            "b.md": "#+draft: true\n\nText",
        }
    )
    rye = site["a.md"]
    assert (rye.title, rye.date.day, rye.tags, rye.body) == ("Rye", 25, ["bread", "oven"], "Text")
    assert site.public == {"a.md"}


def test_a_sentence_that_opens_with_a_key_is_text(read):
    prose = {"a.md": "Status: the oven is nearly built.\n\nMore", "b.md": "Date: a fruit.\n\nMore"}
    headers = {
        "c.md": "Status: in progress\n\nText",
        "d.md": "Status: draft, so keep it back.\n\nText",
        "e.md": "Date: 25 March 2099 10:00\n\nText",
    }
    site = read(prose | headers)
    assert {file: site[file].body for file in site} == prose | dict.fromkeys(headers, "Text")
    assert site.public - {"e.md"} == set(prose)


@pytest.mark.parametrize(("other", "status"), [("2021-03-25-oat", "private"), ("oat", "published")])
def test_a_lone_posts_folder_needs_dated_names_only_if_it_is_jekylls(write, other, status):
    folder = write({"rye.md": "Text", f"{other}.md": "Text"}, "_posts")
    found = {entry.slug: entry.status for entry in formats.read(folder, Source())}
    assert found == {"rye": status, "oat": "published"}


@pytest.mark.parametrize(
    "settings",
    [
        {".eleventy.js": 'module.exports = () => ({pathPrefix: "/blog/"})'},
        {".eleventy.js": "", "package.json": '{"scripts": {"b": "eleventy --pathprefix=blog"}}'},
        {"_config.yml": "baseurl: /blog\npermalink: pretty"},
    ],
)
def test_addresses_keep_the_folder_that_the_site_was_served_from(load, blog, settings):
    load(settings | {"notes/rye.md": "---\ndate: 2021-03-25\n---\nText"})
    assert blog.redirect("/blog/notes/rye/") == "/posts/rye"
