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


def test_dates_in_a_list_of_bookmarks_do_not_make_it_a_post(load, blog):
    bookmarks = '<ul><li><time class="dt-published">2021-03-25</time> Rye</li></ul>'
    load({"bookmarks/saved.html": bookmarks, "profile/profile.html": PAGE("Me", "")})
    assert set(blog.each("status").values()) == {"private"}


@pytest.mark.parametrize(("name", "status"), [("1234.rye", "private"), ("rye", "published")])
def test_one_page_is_judged_by_its_name_too(load, blog, name, status):
    load("<p>Words.</p>", f"{name}.html")
    assert list(blog.each("status").values()) == [status]
