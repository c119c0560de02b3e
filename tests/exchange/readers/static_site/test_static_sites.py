import pytest

from tests.exchange.exports import told, zipped
from tests.exchange.readers.static_site.pages import post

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
        "<!--\n.. title: Rye\n.. status: draft\n-->\nText",
        post("state: draft"),
        post("post_status: draft"),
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
    "text",
    [
        post("passphrase: plum"),
        post("encrypt: {key: plum}"),
        post("params: {Password: plum}"),
        post("protected: true"),
        post(body='{{% hugo-encryptor "plum" %}}A{{% /hugo-encryptor %}}'),
        post(body="{% encrypt plum %}A{% endencrypt %}"),
    ],
)
def test_a_locked_post_is_private_beyond_doubt(read, text):
    entry = read({"a.md": text, ".gitignore": "a.md"})["a.md"]
    assert (entry.status, entry.in_doubt, "password" in entry.withheld) == ("private", False, True)


@pytest.mark.parametrize(
    "line",
    [
        "password: ''",
        "encrypt: false",
        "hide: [toc]",
        "script: a.js",
        "state: Texas",
        "access: free",
    ],
)
def test_a_key_that_locks_nothing_is_harmless(read, line):
    assert read({"a.md": post(line)}).public == {"a.md"}


@pytest.mark.parametrize(
    "key", ["pubDatetime", "published", "published_date", "publish_at", "scheduled"]
)
def test_a_future_date_under_any_key_counts(read, key):
    assert read({"a.md": post(f"{key}: 2999-01-01")})["a.md"].date.year == 2999


def test_a_plain_folder_holds_posts_but_for_working_notes(read):
    site = read({"TODO.md": "Text", "rye.md": "Text"}, "private/rye.md _old/a.md")
    assert (site.public, len(site.in_doubt)) == ({"rye.md"}, 3)
    assert "/rye.html" in set(site["rye.md"].old_urls) - set(site["private/rye.md"].old_urls)


def test_a_vault_publishes_the_notes_that_are_marked(read):
    files = {".obsidian/publish.json": '{"included": ["site"]}', "a.md": post("publish: true")}
    site = read(files, "site/b.md diary.md")
    assert (site.public, site.in_doubt) == ({"a.md", "site/b.md"}, {"diary.md"})


def test_a_site_may_be_one_folder_of_a_repository(read):
    site = read({"www/hugo.yaml": HUGO}, "www/content/a.md www/plan.md notes/b.md")
    assert (site.public, site.at("/a/"), len(site)) == ({"www/content/a.md"}, "www/content/a.md", 3)


@pytest.mark.parametrize(
    "broken", [{"hugo.toml": "ignoreFiles = ["}, {"content/_index.md": "+++\ncascade =\n+++"}]
)
def test_settings_that_cannot_be_read_leave_posts_in_doubt(read, broken):
    site = read(broken, "content/a.md")
    assert site.in_doubt == {"content/a.md"}
    assert next(iter(broken)) in site["content/a.md"].withheld


def test_a_zip_of_nothing_but_drafts_gives_drafts(load, blog):
    load(zipped({"site/_drafts/bread/a.md": POST}))
    assert blog.each("status") == {"a": "draft"}


@pytest.mark.parametrize("wrapper", ["", "site-main/"])
@pytest.mark.parametrize(
    "settings",
    [
        {".eleventy.js": 'module.exports = (c) => { c.ignores.add("src/b.md") }'},
        {".eleventyignore": "src/b.md"},
        {".gitignore": "src/b.md"},
        {".obsidian/publish.json": '{"included": ["src/a.md"]}'},
    ],
)
def test_hidden_settings_beside_a_zips_only_folder_count(load, blog, wrapper, settings):
    files = settings | {"src/a.md": post(title="A"), "src/b.md": post(title="B")}
    load(zipped({wrapper + name: text for name, text in files.items()} | {".DS_Store": ""}))
    assert [slug for slug, status in blog.each("status").items() if status == "published"] == ["a"]


def test_a_post_in_a_template_language_is_reported(load):
    assert "blog/b.njk" in told(load({"blog/a.md": POST, "blog/b.njk": POST}))


def test_hugo_addresses_that_were_made_from_the_title_redirect(load, blog):
    config = HUGO + "permalinks: {posts: '/:year/:title/'}"
    load({"config/_default/hugo.yaml": config, "content/posts/a.md": POST})
    assert blog.redirect("/2020/my-first-loaf/") == "/posts/a"
    assert blog.posts["a"].feed_id == "https://old.example/2020/my-first-loaf/"


def test_a_name_may_mark_a_draft_in_a_plain_folder(read):
    site = read({}, "a.draft.md DRAFT-b.md _c.md d(draft).md draft-beer.md")
    assert (site.public, len(site.in_doubt)) == ({"draft-beer.md"}, 4)


def test_a_date_may_be_a_table(read):
    assert read({"a.md": post(date="{created: 2019-01-02}")})["a.md"].date.year == 2019


@pytest.mark.parametrize(
    ("settings", "file", "feeds"),
    [
        (
            {"hugo.yaml": "languages: {en: {}, de: {}}"},
            "content/posts/a.de.md",
            ["/de/index.xml", "/de/posts/index.xml", "/de/categories/bread/index.xml"],
        ),
        (
            {"pelicanconf.py": "FEED_RSS = 'all.rss'\nCATEGORY_FEED_ATOM = 'feeds/{slug}.xml'"},
            "content/a.md",
            ["/all.rss", "/feeds/bread.xml"],
        ),
    ],
)
def test_the_feeds_of_sections_languages_and_categories_keep_working(
    load, client, settings, file, feeds
):
    load(settings | {file: post("category: Bread")})
    for feed in feeds:
        assert ">Rye</title>" in client.get(feed, follow_redirects=True).text
