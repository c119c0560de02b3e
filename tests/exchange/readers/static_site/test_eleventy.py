import pytest

from tests.exchange.readers.static_site.pages import post


@pytest.mark.parametrize(
    "rule",
    [
        {".eleventyignore": "# Not yet\n**/wip/**\n"},
        {".eleventy.js": "c.ignores.add('./src/wip/*.md') // c.ignores.add('src')"},
        {".eleventy.js": "const IN = 'src/posts';\nreturn {dir: {input: IN}}"},
        {
            "eleventy.config.mjs": "import a from './a.js'",
            "a.js": "c.setInputDirectory('src/posts')",
        },
        {"package.json": '{"scripts": {"b": "eleventy --input=src/posts"}}'},
        {".gitignore": "src/wip/"},
        {"src/wip/wip.11tydata.js": "export default { permalink: false };"},
        {"src/wip/a.json": '{"eleventyComputed": {"permalink": "{% if live %}/a/{% endif %}"}}'},
        {"src/wip/wip.json": '{"layout": "no"}', "_includes/no.njk": "---\npermalink: false\n---"},
    ],
)
def test_a_rule_hides_just_the_posts_that_it_names(read, rule):
    site = read({"eleventy.config.cjs": ""} | rule, "src/wip/a.md src/posts/b.md")
    assert (site.public, site["src/wip/a.md"].status) == ({"src/posts/b.md"}, "draft")


@pytest.mark.parametrize(
    "code",
    [
        "return {dir: {input: process.env.IN}}",
        "for (const each of list) c.ignores.add(each)",
        "c.addPreprocessor('a', '*', (data) => { if (!data.live) return false })",
    ],
)
def test_code_that_cannot_be_read_leaves_posts_in_doubt(read, code):
    site = read({".eleventy.js": code}, "posts/a.md")
    assert (site.in_doubt, site.at("/posts/a/")) == ({"posts/a.md"}, "posts/a.md")


def test_the_usual_code_for_drafts_is_understood(read):
    code = "c.addPreprocessor('drafts', '*', (data) => { if (data.draft) { return false; } })"
    assert read({".eleventy.js": code, "a.md": post("draft: true")}, "b.md").public == {"b.md"}


@pytest.mark.parametrize(
    ("permalink", "address"),
    [
        ("undefined", "/posts/2021-03-25-loaf/"),
        ('"/{{ title | slugify }}/index.html"', "/whats-rye-and-oel/"),
        ("\"/{{ page.date | date: '%Y' }}{{ page.filePathStem }}.html\"", "/2021/posts/loaf.html"),
        ("(data) => data.draft ? false : `/b/${data.page.fileSlug}/`", "/b/loaf/"),
    ],
)
def test_addresses(read, permalink, address):
    file, data = "posts/2021-03-25-loaf.md", f"export default {{permalink: {permalink}}}"
    site = read(
        {".eleventy.js": "", "posts/posts.11tydata.js": data, file: post(title="What's rye & Öl?")}
    )
    assert (site.public, site.at(address)) == ({file}, file)
