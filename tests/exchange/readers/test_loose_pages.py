import pytest

PAGE = "<html><head><title>{}</title>{}</head><body><p>Words.</p></body></html>".format


@pytest.mark.parametrize(
    "names",
    [
        ["rye.html", "oat.html"],
        ["2020/rye.html", "2021/03/oat.html"],
        ["rye/index.html", "oat/index.html"],
    ],
)
def test_a_folder_of_nothing_but_pages_is_a_folder_of_posts(load, blog, names):
    load({name: PAGE(name, "") for name in names})
    assert list(blog.each("status").values()) == ["published", "published"]


@pytest.mark.parametrize("other", ["you/devices.html", "entries/profile.html", "readers.csv"])
def test_among_other_files_a_page_is_public_only_if_it_says_it_was(load, blog, other):
    canonical = '<link rel="canonical" href="https://old.example/rye">'
    load(
        {
            "entries/rye.html": PAGE("Rye", canonical),
            "entries/oat.html": PAGE("Oat", ""),
            other: "A",
        }
    )
    statuses = blog.each("status")
    assert (statuses.pop("rye"), set(statuses.values())) == ("published", {"private"})


def test_a_generators_own_rules_decide_in_its_site(load, blog):
    page = PAGE("Rye", '<meta name="date" content="2021-03-25">')
    load({"pelicanconf.py": 'PATH = "content"', "content/rye.html": page, "output/rye.html": page})
    assert blog.each("status") == {"rye": "published"}
