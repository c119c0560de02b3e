import pytest

from tests.exchange.readers.static_site.pages import post

BASE = "baseURL: https://old.example/\n"


@pytest.mark.parametrize(
    "rule",
    [
        {"hugo.yaml": BASE + r"ignoreFiles: ['/wip/.*\.md$']"},
        {"hugo.json": '{"cascade": [{"draft": true, "_target": {"path": "/{wip,x}/**"}}]}'},
        {"config/production/cascade.toml": 'draft = true\n[target]\npath = "/wip/*"'},
        {"config/_default/module.yaml": "mounts: [{source: content/posts, target: content/posts}]"},
        {"hugo.yaml": "module: {mounts: {source: content, target: content, files: '! wip/**'}}"},
        {"hugo.yaml": "module: {mounts: [{source: content, target: content, includeFiles: p*/*}]}"},
        {"hugo.yaml": BASE, "content/wip/_index.md": "---\ncascade: {build: {render: never}}\n---"},
        {"hugo.yaml": BASE, "content/wip/index.md": "---\nheadless: true\n---\nText"},
        {"hugo.yaml": "contentDir: content/posts"},
    ],
)
def test_a_rule_hides_just_the_posts_that_it_names(read, rule):
    site = read(rule, "content/wip/a.md content/posts/b.md")
    assert (site.public, site["content/wip/a.md"].status) == ({"content/posts/b.md"}, "draft")


def test_a_rule_for_previews_hides_nothing(read):
    rule = "cascade: [{draft: true, target: {environment: development}}]"
    assert read({"hugo.yaml": rule}, "content/a.md").public == {"content/a.md"}


@pytest.mark.parametrize(
    ("pattern", "title", "address"),
    [
        ("/:year/:month/:title/", "Go 1.21: what's new?", "/2021/03/go-1.21-whats-new/"),
        ("/:monthname/:slug", "Café - über", "/march/café-über/"),
        ("/:title/", "C++ & C#", "/c-c/"),
        ("/:title/", "C# tips", "/c%23-tips/"),
        ("/:sections[last]/:06:01/:contentbasename/", "Rye", "/bread/2103/my-loaf/"),
        ("", "Rye", "/posts/bread/my-loaf/"),
    ],
)
def test_addresses(read, pattern, title, address):
    file = "content/posts/bread/My Loaf.md"
    config = BASE + f"permalinks: {{page: {{posts: '{pattern}'}}}}"
    files = {"hugo.yaml": config, "content/posts/bread/_index.md": "A", file: post(title=title)}
    assert read(files).at(address) == file


def test_the_publish_date_decides_and_the_date_is_in_the_address(read):
    config = BASE + "permalinks: {'/': '/:year/:slug/'}"
    site = read(
        {"hugo.yaml": config, "content/a.md": post("publishDate: 2020-01-02", date="2999-01-01")}
    )
    assert (site["content/a.md"].date.year, site.at("/2999/rye/")) == (2020, "content/a.md")


def test_languages_in_folders(read):
    languages = "languages: {de: {contentDir: de}, en: {contentDir: en}, fr: {contentDir: fr}}"
    config = f"defaultContentLanguage: de\ndisableLanguages: [fr]\nuglyURLs: true\n{languages}"
    site = read({"hugo.yaml": config}, "de/a.md en/a.md fr/a.md")
    assert site.public == {"de/a.md", "en/a.md"}
    assert (site.at("/a.html"), site.at("/en/a.html")) == ("de/a.md", "en/a.md")


def test_an_old_address_that_is_one_of_ours_keeps_its_post(load, blog):
    load(
        {
            "hugo.yaml": BASE + "languages: {en: {weight: 1}, de: {weight: 2}}",
            "content/notes/rye.md": post(title="A note"),
            "content/posts/rye/index.de.md": post(title="Roggen"),
            "content/posts/rye/index.md": post("aliases: [loaf]"),
        }
    )
    assert (blog.posts["rye"].title, blog.redirect("/posts/loaf/")) == ("Rye", "/posts/rye")
    german = blog.posts[blog.redirect("/de/posts/rye/").removeprefix("/posts/")]
    assert (german.title, german.lang) == ("Roggen", "de")


def test_the_sites_own_shortcodes_say_what_they_show(read):
    body = "A{{< mine >}}1{{< /mine >}}{{% dev %}}2{{% /dev %}}{{< hide >}}B{{< /hide >}}"
    files = {
        "hugo.yaml": BASE,
        "layouts/shortcodes/mine.html": "{{ if .Inner }}{{ end }}{{ $unused := .Inner }}",
        "layouts/_shortcodes/dev.html": "{{ if hugo.IsServer }}{{ .Inner }}{{ end }}",
        "layouts/shortcodes/hide.html": "{{ $text := .Inner }}<details>{{ $text }}</details>",
        "content/a.md": post(body=body),
    }
    assert read(files)["content/a.md"].body == "A{{< hide >}}B{{< /hide >}}"


def test_a_sign_of_a_draft_that_hugo_ignores_leaves_the_post_in_doubt(read):
    site = read({"hugo.yaml": BASE, "content/a.md": post("status: seed")}, "content/drafts/b.md")
    assert [(entry.status, entry.in_doubt) for entry in site.values()] == [("private", True)] * 2


def test_the_settings_may_name_another_key_for_expiry(read):
    files = {"hugo.yaml": "frontmatter: {expiryDate: [until]}"}
    site = read(files | {"content/a.md": post("until: 2022-01-01")}, "content/b.md")
    assert site.public == {"content/b.md"}


def test_tags_and_categories_keep_their_addresses(load, blog):
    text = post("tags: [Web Dev]\ncategories: [Café]")
    load({"hugo.yaml": "permalinks: {term: {tags: '/t/:slug/'}}", "content/a.md": text})
    assert blog.redirect("/t/web-dev/") == "/tags/web-dev"
    assert blog.redirect("/categories/café/") == "/categories/cafe"


def test_a_page_that_was_built_only_as_data_is_not_public(read):
    files = {"content/a.md": post("outputs: [json]"), "content/b.md": post("outputs: [HTML, json]")}
    assert read({"hugo.yaml": BASE} | files).public == {"content/b.md"}
