"""What a pin draws, and what it leaves alone."""

import pytest

from blog.content.categories import steering, undo
from blog.content.posts import writing
from blog.indexer import state
from blog.store.category_tables import category_summaries
from tests.subjects import Blog, write

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


TOPPING = "Pizza with mozzarella. Tomato on the pizza, and basil."
PARTS = "wheel", "chain", "pump", "pedal"


def on_pizza(subject, number):
    title, body = write(subject, 100 + number)
    return title, f"{body} {TOPPING}"


@pytest.fixture
def blog(db):
    """Three subjects, and a small one inside the first."""
    made = Blog(db).add(index=False, bread=24, bicycle=24, telescope=24)
    made.pizzas = made.store([on_pizza("bread", n) for n in range(7)])
    made.do(steering.configure, {"category_count": "3"})
    return made


def members(blog, name):
    return {post_id for post_id, place in blog.places.items() if place == name}


def summary(blog, name):
    with blog.db.read() as conn:
        row = category_summaries.select().filter_by(category_id=blog.categories[name].id)
        return conn.execute(row).one()


def test_confirming_a_post_moves_nothing(blog):
    before = blog.places
    blog.do(steering.pin, "Bread", blog.on["bread"][:1])
    assert blog.places == before


def test_seeds_draw_their_small_subject_and_leave_the_rest_alone(blog):
    before = blog.places
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    assert blog.places == before | dict.fromkeys(blog.pizzas, "Pizza")
    assert summary(blog, "Pizza").twin_id is None


def test_a_pinned_category_takes_new_posts_on_its_subject_and_no_others(blog):
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    (new,) = blog.store([on_pizza("bread", 50)])
    blog.add(bread=9)
    assert members(blog, "Pizza") == {*blog.pizzas, new}
    blog.job("refit")
    assert members(blog, "Pizza") == {*blog.pizzas, new}


@pytest.mark.parametrize("let_go", [steering.release, writing.trash])
def test_without_its_seeds_a_category_sends_its_followers_back(blog, let_go):
    before = blog.places
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    blog.do(let_go, blog.pizzas[:3])
    assert [blog.places[i] for i in blog.pizzas[3:]] == [before[i] for i in blog.pizzas[3:]]


def test_followers_go_back_after_an_undone_release_too(blog):
    before = blog.places
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    blog.do(steering.release, blog.pizzas[:3])
    blog.do(undo.take_back)
    assert members(blog, "Pizza") == set(blog.pizzas)
    blog.do(steering.release, blog.pizzas[:3])
    assert blog.places == before


def test_seeds_on_the_subject_of_a_category_leave_it_standing_and_offer_the_merge(db):
    blog = Blog(db).add(bread=12, bicycle=12, telescope=12)
    blog.do(steering.pin, "Baking", blog.on["bread"][:3])
    blog.add(bicycle=4)
    assert blog.homes("bread") == {"Baking", "Bread"}
    assert len(members(blog, "Baking")) > 3
    assert summary(blog, "Baking").twin_id == blog.categories["Bread"].id


def test_the_author_is_asked_about_the_nearest_outside_and_the_weakest_inside(blog):
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    asked = summary(blog, "Pizza")
    assert set(asked.weakest) == set(blog.pizzas[3:])
    assert len(asked.nearby) == 8
    assert set(asked.nearby) <= set(blog.on["bread"])


def test_a_no_is_remembered_and_keeps_out_the_posts_like_it(db):
    blog = Blog(db).add(index=False, bread=24, bicycle=24, telescope=24)
    pizzas = blog.store([on_pizza("bread", n) for n in range(5)])
    rides = blog.store([("Pizza by bicycle", f"{TOPPING} Saddle and {part}.") for part in PARTS])
    blog.do(steering.configure, {"category_count": "3"})
    pizza = blog.do(steering.pin, "Pizza", pizzas[:3])
    assert members(blog, "Pizza") >= set(rides)
    blog.do(steering.refuse, pizza, rides[:2])
    assert members(blog, "Pizza") == set(pizzas)
    assert set(summary(blog, "Pizza").nearby).isdisjoint(rides[:2])
    blog.job("refit")
    assert members(blog, "Pizza").isdisjoint(rides[:2])


def test_a_no_holds_in_an_automatic_category(blog):
    refused = blog.on["bicycle"][0]
    blog.do(steering.refuse, blog.categories["Bicycle"].id, [refused])
    blog.add(bicycle=8)
    assert blog.places[refused] != "Bicycle"
    blog.job("refit")
    assert blog.places[refused] != "Bicycle"


def test_released_posts_are_filed_afresh(blog):
    before = blog.places
    blog.do(steering.move, "Telescope", blog.on["bicycle"][:20])
    blog.do(steering.release, blog.on["bicycle"][:20])
    assert blog.places == before


def test_seeds_draw_although_the_indexer_remembers_nothing_as_after_an_upgrade(blog):
    with blog.db.write() as conn:
        state.put(conn, "categories", None)
    blog.do(steering.pin, "Pizza", blog.pizzas[:3])
    assert members(blog, "Pizza") == set(blog.pizzas)
