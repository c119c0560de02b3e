import pytest

from tests.exchange.readers.static_site.pages import post

BASE = 'base_url = "https://old.example"\n'


@pytest.mark.parametrize(
    "rule",
    [
        {"config.toml": BASE + "ignored_content = ['*/wip/*']"},
        {"zola.toml": BASE + "ignored_content = ['*.{tmp.md,bak}']"},
        {"config.toml": BASE, "content/wip/_index.md": "+++\ndraft = true\n+++"},
    ],
)
def test_a_rule_hides_just_the_posts_that_it_names(read, rule):
    assert read(rule, "content/wip/in/a.tmp.md content/b.md").public == {"content/b.md"}


@pytest.mark.parametrize(
    ("file", "header", "address"),
    [
        ("content/blog/2021-03-25_Dark Rye 1.2.md", "", "/blog/dark-rye-1-2/"),
        ("content/blog/rye/index.fr.md", "slug: Seigle foncé", "/fr/blog/seigle-fonce/"),
        ("content/a.md", "path: own/place", "/own/place/"),
    ],
)
def test_addresses(read, file, header, address):
    config = BASE + "[languages.fr]\ntitle = 'A'"
    assert read({"config.toml": config, file: post(header)}).at(address) == file
