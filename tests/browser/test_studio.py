from itertools import combinations

import pytest
from playwright.sync_api import expect

from blog.content.categories import decisions, steering
from tests.subjects import WORDS, Blog


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def apart(a, b):
    """For two boxes, each as left, right, top and bottom."""
    return a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2]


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
    assert all(apart(a, b) for a, b in combinations(boxes, 2))


def actions(db):
    with db.read() as conn:
        return [str(decision.action) for decision in decisions.everything(conn)]


def test_names_are_kept_picked_and_typed_on_one_screen(db, owner_page):
    page, blog = owner_page, Blog(db).add(bread=10, bicycle=9, telescope=8)
    page.goto("/admin/categories")
    click(page, "Review the names", "link")
    bread, bicycle, telescope = page.locator(".name-list > li").all()
    expect(bread).to_contain_text("The bread and its")
    telescope.get_by_role("textbox").fill("Stargazing")
    click(bread, "Keep “Bread”")
    expect(bread).to_contain_text("Your choice")
    other = bicycle.get_by_role("button").nth(1).inner_text()
    bicycle.get_by_role("button").nth(1).click()
    expect(bicycle.get_by_role("heading")).to_contain_text(other)
    # What was typed has outlasted both updates.
    telescope.get_by_role("textbox").press("Enter")
    expect(telescope.get_by_role("heading")).to_contain_text("Stargazing")
    click(page, "Done", "link")
    expect(page.locator(".category-list strong")).to_have_text(["Bread", other, "Stargazing"])
    assert {category.named_by for category in blog.categories.values()} == {"author"}


def test_more_like_these_takes_a_yes_and_a_no(db, owner_page):
    page, blog = owner_page, Blog(db).add(bread=16, bicycle=8, telescope=8)
    page.goto(f"/admin/categories/{blog.do(steering.pin, 'Loaves', blog.on['bread'][:3])}")

    def answer(shelf, word):
        expect(page.locator(".working")).to_have_count(0)
        post_id = page.locator(f"{shelf} input").first.get_attribute("value")
        page.locator(f"{shelf} [formaction*='post={post_id}&']", has_text=word).click()
        expect(page.locator(f"{shelf} input[value='{post_id}']")).to_have_count(0)
        return int(post_id)

    yes, no = answer("#nearby", "Yes"), answer("#weakest", "No")
    expect(page.locator("#pinned li")).to_have_count(4)
    blog.index()
    assert (blog.places[yes], blog.places[no]) == ("Loaves", "Bread")
    page.locator("#pinned").get_by_role("link", name="1 post").click()
    click(page, "Take back")
    expect(page.locator(".shelf li")).to_have_count(0)
    click(page, "At a glance", "link")
    click(page, "Merge it into Loaves")
    expect(page.locator("#head")).to_contain_text("16 posts")


@pytest.mark.parametrize("pause", [0, 300])
def test_a_double_click_acts_once(db, owner_page, pause):
    """With a pause, the second click lands on what the first one has put there."""
    page, blog = owner_page, Blog(db).add(bread=8, bicycle=8, telescope=8, garden=8)
    bread, garden = (f"/admin/categories/{blog.categories[n].id}" for n in ("Bread", "Garden"))

    def double_click(name, outcome):
        page.get_by_role("button", name=name).first.hover()
        for count in 1, 2:
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(pause)
        expect(page.locator("#activity strong")).to_contain_text(outcome)

    blog.do(steering.create, "Notes")
    page.goto(bread + "/posts")
    double_click("Pin : The", "Pin 1 post")
    page.goto(garden + "/edit")
    double_click("Merge", "Merge “Garden”")
    page.goto(bread + "/edit")
    double_click("Delete", "Delete “Bread”")
    double_click("Undo", "Merge “Garden”")
    assert actions(db) == ["create", "pin", "merge"]


@pytest.mark.parametrize("width", [360, 1280])
def test_names_cover_no_dot_and_a_tree_cuts_no_title(db, owner_page, width):
    page, blog = owner_page, Blog(db).add(False, **dict.fromkeys(WORDS, 40))
    title = "The bread and " * 8 + "its end"
    blog.store([(title, WORDS["bread"])])
    blog.index()
    blog.job("draw")
    page.set_viewport_size({"width": width, "height": 800})

    def boxes(selector):
        return page.locator(selector).evaluate_all(
            "all => all.map(e => e.getBoundingClientRect()).map(b => [b.x, b.right, b.y, b.bottom])"
        )

    for path in "/map", "/admin/categories":
        page.goto(path)
        names, dots = boxes(".map .names text:visible"), boxes(".map circle")
        assert (len(names), len(dots)) == (6, 241)
        assert all(apart(name, dot) for name in names for dot in dots)
    page.goto(f"/admin/categories/{blog.categories['Bread'].id}/tree")
    expect(page.locator(".dendrogram")).to_contain_text(title)
    assert max(box[1] for box in boxes(".dendrogram a")) < width
