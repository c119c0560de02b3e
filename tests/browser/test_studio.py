from itertools import combinations

import pytest
from playwright.sync_api import expect

from blog.content.categories import steering
from tests.subjects import WORDS, Blog


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_pin_preview_apply_and_undo(db, owner_page):
    page, blog = owner_page, Blog(db).add(bread=8, bicycle=8, telescope=8, garden=8)
    blog.do(steering.merge, blog.categories["Bread"].id, blog.categories["Garden"].id)
    names = page.locator(".category-list strong")

    page.goto("/admin/categories")
    page.get_by_label("Name of a new category").fill("Baking")
    click(page, "Create")
    page.get_by_label("Find posts to pin here").fill("bread")
    click(page, "Search")
    for box in 0, 1:
        page.locator(".shelf").get_by_role("checkbox").nth(box).check()
    click(page, "Pin here")
    # Without a reload, the other six follow the two pins.
    expect(page.locator("#head")).to_contain_text("8 posts")
    expect(page.locator("#activity")).to_contain_text("8 posts have changed category")
    expect(page.locator(".map .seed")).to_have_count(2)
    pinned = blog.places

    click(page, "All categories", "link")
    click(page, "Reorganise", "link")
    click(page, "Fewer")
    expect(page.get_by_role("heading", name="4 → 3 categories")).to_be_visible()
    page.get_by_text("would move in").first.click()
    expect(page.locator(".comparison details li").first).to_contain_text("from")
    assert blog.places == pinned

    click(page, "Apply")
    expect(names).to_have_count(3)
    expect(page.locator(".map .names.wide a")).to_have_count(3)
    click(page, "Undo")
    expect(names).to_have_text(["Baking", "Bicycle", "Garden", "Telescope"])
    blog.index()
    assert blog.places == pinned


@pytest.mark.parametrize("width", [390, 1280])
def test_the_names_of_many_categories_do_not_collide(db, owner_page, width):
    blog = Blog(db).add(False, **dict.fromkeys(WORDS, 20))
    with db.write() as conn:
        for subject, ids in blog.on.items():
            for part, name in enumerate(WORDS[subject].split()[:4]):
                steering.move(conn, f"{subject} and {name}".title(), ids[part::4])
    blog.index()
    blog.job("draw")
    owner_page.set_viewport_size({"width": width, "height": 800})
    owner_page.goto("/admin/categories")
    boxes = owner_page.locator(".map .names a:visible").evaluate_all(
        "names => names.map(n => n.getBBox()).map(b => [b.x, b.x + b.width, b.y, b.y + b.height])"
    )
    assert len(boxes) >= 22
    pairs = combinations(boxes, 2)
    assert all(a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2] for a, b in pairs)
