import pytest

from tests.exchange.readers.static_site.pages import post


def test_what_is_built(read):
    config = "skip_render: 'raw/**'\nencrypt: {tags: [{name: diary, password: plum}]}"
    files = {"_config.yml": config, "source/_posts/locked.md": post("tags: [diary]")}
    names = "_posts/a.md _posts/_b.md _drafts/c.md raw/d.md about/index.md"
    site = read(files, " ".join(f"source/{name}" for name in names.split()) + " scaffolds/post.md")
    assert site.public == {"source/_posts/a.md", "source/about/index.md"}
    assert (site["source/about/index.md"].kind, len(site)) == ("page", 6)


@pytest.mark.parametrize(
    ("config", "address"),
    [
        ("", "/2021/03/25/de/Dark Rye/"),
        ("permalink: :category/:post_title.html", "/Web-Dev/go/uber-1-21.html"),
        ("permalink: p/:abbrlink/", "/p/4a17b156/"),
        ("permalink: :lang/:i_month/:title/\nnew_post_name: :lang/:title.md", "/de/3/Dark Rye/"),
    ],
)
def test_addresses(read, config, address):
    file = "source/_posts/de/Dark Rye.md"
    text = post("categories: [Web Dev, Go]\nabbrlink: 4a17b156", title="Über 1.21")
    assert read({"_config.yml": config, file: text}).at(address) == file


@pytest.mark.parametrize(
    "text",
    [
        "title: Rye\ntags:\n- bread\n\npublished: false\n---\nText",
        "# A note\ntitle: Rye\ntags: bread\n\n# Later\npublished: false\n---\nText",
        '"title": "Rye",\n"tags": ["bread"], "published": false\n;;;\nText',
    ],
)
def test_a_header_needs_no_opening_rule(read, text):
    entry = read({"a.md": text})["a.md"]
    assert (entry.title, entry.tags, entry.status, entry.body) == (
        "Rye",
        ["bread"],
        "draft",
        "Text",
    )


def test_with_asset_folders_a_page_beside_a_post_is_an_asset(read):
    site = read(
        {"_config.yml": "post_asset_folder: true"}, "source/_posts/a.md source/_posts/a/b.html"
    )
    assert site.public == {"source/_posts/a.md"}


def test_lists_keep_their_addresses(load, blog):
    config = "tag_dir: label\ntag_map: {Web Dev: www}"
    load(
        {
            "_config.yml": config,
            "source/_posts/a.md": post("tags: [Web Dev]\ncategories: [Food, Rye]"),
        }
    )
    assert blog.redirect("/label/www/") == "/tags/web-dev"
    assert blog.redirect("/categories/Food/Rye/") == "/tags/rye"
    assert blog.redirect("/archives/2021/03/") == "/archive/2021/03"


def test_a_tags_address_may_have_capitals(load, client):
    load({"source/_posts/a.md": post("tags: [JavaScript]")})
    assert client.get("/tags/JavaScript/").headers["location"].endswith("/tags/javascript")
