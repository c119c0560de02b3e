import pytest

from tests.exchange.readers.static_site.pages import post


@pytest.mark.parametrize(
    "hidden",
    [
        "{%- comment -%} x {% comment %} y {% endcomment %} z {%- endcomment -%}",
        "{% comment %}\n\n```\nx\n{% endcomment %}",
        "{% # x %}",
        "{% if false %}x{% elsif 1 == 2 or page.off %}y{% endif %}",
        "{% unless page.on %}x{% endunless %}",
        "{% assign a = false %}{% if a %}{% if true %}x{% else %}y{% endif %}{% endif %}",
        "{% if jekyll.environment != 'production' %}x{% endif %}",
        "{% case page.title %}{% when 'Oat' %}x{% endcase %}",
        "{# x\n\ny #}",
        "{{/* x */}}",
        '<p style="display: none">x\n\ny</p>',
        "{{< comment >}}x{{< /comment >}}",
        "{::comment}\nx\n{:/}",
        "%%x ` y\n\nz%%",
        "{/* x */}",
        "{false && <p>{x}</p>}",
        '*x*{: style="display: none"}',
    ],
)
def test_what_the_page_did_not_show_is_left_out(read, hidden):
    text = post("on: true\noff: false", f"A {hidden} B {hidden} `C`")
    assert read({"a.md": text})["a.md"].body == "A  B  `C`"


@pytest.mark.parametrize(
    "shown",
    [
        "`%%a%%` and `{# b #}` and `{% if false %}`",
        "```\n{::comment}\n%%time\n{/* a */}\n```",
        "Use 50%% or 100%% here",
        "## A {#a}\n\n## B {#b}",
        "import duty is high",
    ],
)
def test_what_only_looks_like_a_remark_stays(read, shown):
    assert read({"a.md": post(body=shown)})["a.md"].body == shown


@pytest.mark.parametrize(
    ("name", "written", "converted"),
    [
        ("a.mdx", 'import {\n  A,\n} from "a"\n\nText\n\nexport const a = {\n\n  b: 1\n}', "Text"),
        ("a.md", "{% if page.title %}A{% else %}x{% endif %}", "A"),
        ("a.md", "{% capture a %}A{% endcapture %}B{{ a | markdownify }}", "BA"),
        ("a.md", "A {% if site.x %}y\n\n--> z{% endif %}", "A <!-- y - -> z -->"),
        ("a.md", "A {% for a in b %}x{% endfor %}", "A <!-- {% for a in b %}x -->"),
        ("a.md", "{% for a in (1..1) %}A{% else %}x{% endfor %}", "A"),
        ("a.md", "{% assign a = '/b.png' %}![]({{ a }})", "![](/b.png)"),
        ("a.mdx", "<div style={{ display: 'none' }}>x</div>", "<div hidden>x</div>"),
        ("a.md", "A\n\nx\ny\n{: .hidden}\n\nB", "A\n\n\nB"),
        (
            "a.md",
            '<details markdown="1">\n<summary>A</summary>\n*B*\n</details>',
            "<details>\n\n<summary>A</summary>\n\n*B*\n\n</details>",
        ),
        ("a.md", "* TOC\n{:toc}\n\nA\n\n[TOC]\n\nB", "A\n\nB"),
        ("a.md", "{{< highlight j >}}\n{# a #}\n{{< /highlight >}}", "```j\n{# a #}\n```"),
        (
            "a.md",
            '<div class="a" markdown="1">\n    *A*\n    <div>B</div>\n</div>',
            '<div class="a">\n\n*A*\n<div>B</div>\n\n</div>',
        ),
    ],
)
def test_conversions(read, name, written, converted):
    assert read({name: post(body=written)})[name].body == converted


def test_a_heading_in_a_remark_is_not_the_title(read):
    assert read({"a.md": "# Rye %%or oat%%\n\nText"})["a.md"].title == "Rye"


@pytest.mark.parametrize(
    "text", ["{% if a %}" * 200, "{% capture a %}{{ a }}{{ a }}x{% endcapture %}" * 40]
)
def test_templates_that_would_never_finish_are_refused(load, blog, text):
    assert "template" in load({"a.md": text, "b.md": "Text"}).names("bad")[0]
    assert set(blog.posts) == {"b"}


def test_what_a_pages_head_hides_stays_hidden(load, blog):
    head = "<head><title>Rye</title><style>.note { display: none }</style></head>"
    load({"rye.html": f'<html>{head}<body><p>Seen</p><p class="note">Secret</p></body></html>'})
    assert blog.body("rye").html == "<p>Seen</p>"
