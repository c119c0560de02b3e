import pytest

from tests.exchange.readers.static_site.pages import post


@pytest.mark.parametrize(
    ("config", "file", "address"),
    [
        ("", "_posts/2021-03-25-Go 1.21?.md", "/2021/03/25/Go-1.21.html"),
        ("", "a/B/_posts/c/2021-03-25-rye.md", "/a/b/2021/03/25/rye.html"),
        ("permalink: ordinal", "_posts/2021-03-25-rye.md", "/2021/084/rye"),
        ("permalink: /:year_:slug", "_posts/2021-03-25-a_b.md", "/2021_a-b.html"),
        ("permalink: pretty", "docs/rye.md", "/docs/rye/"),
        ("include: [_pages]", "_pages/rye.md", "/_pages/rye.html"),
        ("collections: {notes: {output: true}}", "_notes/a/b.md", "/notes/a/b.html"),
        ("source: s\ncollections_dir: c", "s/c/_posts/2021-03-25-a.md", "/2021/03/25/a.html"),
        ("defaults: [{values: {permalink: '/x/:title/'}}]", "_posts/2021-03-25-a.md", "/x/a/"),
    ],
)
def test_what_is_built_and_where(read, config, file, address):
    site = read({"_config.yml": config, file: post()})
    assert (site.public, site.at(address)) == ({file}, file)


@pytest.mark.parametrize(
    ("config", "file"),
    [
        ("", "_posts/undated.md"),
        ("", "travel/_posts/2021_03_25_a.md"),
        ("", "_posts/_old/2021-03-25-a.md"),
        ("", "_note.md"),
        ("", "_drafts/a.md"),
        ("collections: [notes]", "_notes/a.md"),
        ("exclude: [old]", "older/a.md"),
        ("exclude: ['*.wip.md']", "a/b.wip.md"),
        ("source: src", "_posts/2021-03-25-a.md"),
        ("defaults: [{scope: {path: '*/wip'}, values: {published: false}}]", "a/wip/b.md"),
        (
            "no: &no {published: false}\ndefaults: [{scope: {type: pages}, values: {<<: *no}}]",
            "a.md",
        ),
    ],
)
def test_what_is_not_built_is_a_draft(read, config, file):
    assert read({"_config.yml": config}, file)[file].status == "draft"


def test_the_day_in_an_address_is_the_sites(read):
    file = "_posts/2021-03-25-a.md"
    site = read(
        {"_config.toml": 'timezone = "Asia/Tokyo"', file: post(date="2021-03-25 21:30 -0800")}
    )
    assert (site.at("/2021/03/26/a.html"), site.at("/2021/03/25/a.html")) == (file, None)


def test_only_github_pages_builds_a_page_without_front_matter(read):
    assert read({"_config.yml": "title: A", "a.md": "Text"}).in_doubt == {"a.md"}
    assert read({"Gemfile": 'gem "github-pages"'}).public == {"a.md"}


def test_liquid_runs_inside_code_and_knows_the_settings(read):
    body = "```\nA{% if site.notes %}1{% else %}B{% endif %}{% if site.a > 1 %}C{% endif %}\n```"
    assert read({"_config.yml": "a: 2", "a.md": post(body=body)})["a.md"].body == "```\nABC\n```"


def test_a_collection_is_not_taken_for_an_unset_variable(read):
    text = "---\n---\n{% unless site.notes %}None yet{% endunless %}"
    site = read({"_config.yml": "collections: [notes]", "a.md": text})
    assert site["a.md"].body == "<!-- None yet -->"


def test_a_redirect_needs_no_slash(read):
    site = read({"_config.yml": "", "a.md": "---\nredirect_from: old-name\n---\nText"})
    assert site.at("/old-name") == "a.md"
