import pytest

from tests.exchange.exports import told, zipped

POST = "---\ntitle: My First Loaf\ndate: 2020-01-02\n---\nText"
HUGO = "baseURL: https://old.example/\n"


@pytest.mark.parametrize(
    "text",
    [
        '---js\nconst title = "Rye";\nconst draft = true;\n---\nText',
        '---\ntitle = "Rye"\ndraft = true\n---\nText',
        "---\ntitle: Rye\n draft: true\n---\nText",
        "<!-- A licence -->\n---\ntitle: Rye\ndraft: true\n---\nText",
        '+++\ntitle = "Rye"\nrender = false\n+++\nText',
    ],
)
def test_a_draft_stays_one_in_unusual_front_matter(load, blog, text):
    load(text, "a.md")
    assert (blog.posts["a"].title, blog.posts["a"].status) == ("Rye", "draft")


@pytest.mark.parametrize("line", ["eleventyExcludeFromCollections: true", "_build: {list: never}"])
def test_a_post_that_no_list_showed_is_private(load, blog, line):
    load(f"---\ntitle: Rye\n{line}\n---\nText", "a.md")
    assert blog.each("status") == {"a": "private"}


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("content/wip/_index.fr.md", "---\ncascade:\n  - draft: true\n---\n"),
        ("content/wip/wip.11tydata.js", "export default { permalink: false };"),
        (".eleventyignore", "# Not yet\n**/wip/**\n"),
        ("_config.yml", "exclude: ['.*', 'content/w*']"),
        ("_config.yml", "defaults: [{scope: {path: '*/wip'}, values: {published: false}}]"),
        ("hugo.yaml", HUGO + r"ignoreFiles: ['/wip/.*\.md$']"),
        ("config.toml", "ignored_content = ['*/wip/*']"),
        ("hugo.yaml", HUGO + "cascade: [{draft: true, _target: {path: /wip/**}}]"),
    ],
)
def test_a_rule_of_the_site_hides_just_the_posts_that_it_names(load, blog, name, rule):
    load({name: rule, "content/wip/a.md": POST, "content/posts/b.md": POST})
    assert blog.each("status") == {"a": "draft", "b": "published"}


def test_what_jekyll_never_built_is_not_public(load, blog):
    report = load({"_config.yml": "title: Old", "_posts/undated.md": POST, "_note.md": POST})
    assert blog.each("status") == {"undated": "draft"}
    assert "_note.md" in told(report)


def test_a_zip_of_nothing_but_drafts_gives_drafts(load, blog):
    load(zipped({"site/_drafts/bread/a.md": POST}))
    assert blog.each("status") == {"a": "draft"}


def test_a_post_in_a_template_language_is_reported(load):
    assert "blog/b.njk" in told(load({"blog/a.md": POST, "blog/b.njk": POST}))


def test_hugo_addresses_that_were_made_from_the_title_redirect(load, blog):
    config = HUGO + "permalinks: {posts: '/:year/:title/'}"
    load({"config/_default/hugo.yaml": config, "content/posts/a.md": POST})
    assert blog.redirect("/2020/my-first-loaf/") == "/posts/a"
    assert blog.posts["a"].feed_id == "https://old.example/2020/my-first-loaf/"


def test_a_file_name_with_spaces_redirects_from_its_slug(load, blog):
    load({"config.toml": 'base_url = "https://old.example"', "content/blog/Dark Rye.md": POST})
    assert blog.redirect("/blog/dark-rye/") == "/posts/dark-rye"
