import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blog.resources import STATIC
from blog.web.reader import stylesheet

COLOURS = st.binary(min_size=3, max_size=3).map(lambda channels: "#" + channels.hex())


def test_contrast_is_measured_as_wcag_does():
    assert stylesheet.contrast("#000000", "#ffffff") == pytest.approx(21)
    assert stylesheet.contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)


@given(COLOURS | st.sampled_from(["#ffffff", "#000000", "#ffff00", "#0000ff"]))
def test_any_accent_is_made_readable_on_every_background_of_the_theme(accent):
    frame = (STATIC / "reader/frame.css").read_text()
    backgrounds = re.findall(r"--(?:page|surface|sunken): light-dark\((#\w+), (#\w+)\)", frame)
    assert len(backgrounds) == 3
    for pair in backgrounds:
        for shade, background in zip(stylesheet.accents(accent), pair, strict=True):
            assert stylesheet.contrast(shade, background) >= 4.5


def test_a_readable_accent_is_kept_as_chosen():
    assert stylesheet.accents("#1a4fa0")[0] == "#1a4fa0"


def test_the_stylesheet_is_kept_for_good_under_an_address_that_follows_it(client, configure, read):
    (before,) = read("/").values("[rel=stylesheet]")
    configure(accent="#1a4fa0", custom_css="body > a { color: teal }")
    (after,) = read("/").values("[rel=stylesheet]")
    served = client.get(after)
    assert "immutable" in served.headers["cache-control"]
    assert "immutable" not in client.get(before).headers["cache-control"]
    assert "#1a4fa0" in served.text
    assert served.text.rstrip().endswith("body > a { color: teal }")


def test_the_sites_settings_reach_its_pages(client, publish, configure, read):
    snippet = '<script src="https://stats.example.com/a.js"></script>'
    configure(
        title="Crumbs",
        author="Ann",
        menu="About | /about\nShop | https://example.com/shop",
        logo="/media/logo.png",
        favicon="/media/icon.png",
        analytics=snippet,
    )
    page = read(publish("Rye").path)
    assert page.texts("title, .byline") == ["Rye · Crumbs", "Ann"]
    assert page.values(".masthead nav a") == ["/about", "https://example.com/shop"]
    assert page.values(".brand img", "src") == ["/media/logo.png"]
    assert page.values("[rel=icon]") == [client.get("/favicon.ico").headers["location"]]
    assert page.values("[rel=icon]") == ["/media/icon.png"]
    assert snippet in page.source


def test_files_in_the_theme_folder_replace_the_built_in_ones(db, read):
    own = {"templates/reader/tags.html": "<h1>Mine</h1>", "static/reader/print.css": "/* Mine */"}
    for name, content in own.items():
        (db.theme / name).parent.mkdir(parents=True)
        (db.theme / name).write_text(content)
    assert read("/tags").texts("h1") == ["Mine"]
    assert "/* Mine */" in read("/theme.css").source
    assert "@media print" not in read("/theme.css").source
