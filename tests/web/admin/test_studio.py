import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.content import settings
from blog.content.categories import news, steering, undo
from blog.content.posts import reading, writing
from blog.store.category_tables import fits
from blog.web.admin.studio import category, frame
from tests.subjects import Blog

HOME = "/admin/categories"
TABS = ["", "/reorganise", "/tree", "/settings", "/diagnostics", "/moves", "/names", "/unfiled"]


@pytest.fixture
def blog(db):
    made = Blog(db).add(bread=12, bicycle=12, telescope=12)
    made.job("draw")
    return made


STRAY = "Walrus tusks", "A walrus hauls out on arctic floes and digs for clams. " * 4


def texts(response, selector):
    found = LexborHTMLParser(response.text).css(selector)
    return [" ".join(node.text().split()) for node in found]


def path(blog, name):
    return f"{HOME}/{blog.categories[name].id}"


def send(admin, blog, address, **form):
    """Submit a form, let the indexer follow, and open the page that comes next."""
    response = admin.post(address, data=form)
    assert response.status_code == 303, response.text
    blog.index()
    return admin.get(response.headers["location"])


@pytest.mark.parametrize("posts", [0, 1, 2])
def test_every_page_opens_on_a_blog_too_small_for_categories(db, admin, posts):
    blog = Blog(db).add(bread=posts)
    blog.job("draw")
    assert "No categories yet" in admin.get(HOME).text
    assert "too few posts" in send(admin, blog, HOME + "/diagnostics").text
    send(admin, blog, HOME, name="Notes")
    pages = [HOME + tab for tab in TABS] + [f"{HOME}/why/{i}" for i in blog.on["bread"]]
    pages += [
        path(blog, "Notes") + tab
        for tab in ("", "/posts", "/tree", "/edit", "/doubtful", "/refusals")
    ]
    assert {admin.get(page).status_code for page in pages} == {200}


def test_the_overview_lists_categories_beside_a_map_that_links_to_posts(admin, blog):
    page = admin.get(HOME)
    assert texts(page, ".category-list strong") == ["Bicycle", "Bread", "Telescope"]
    assert [len(words.split(", ")) for words in texts(page, ".category-list .words")] == [5] * 3
    assert len(texts(page, ".map .dots a[href^='/posts/']")) == 36


def test_a_category_shows_typical_posts_and_finds_posts_to_pin(admin, blog):
    assert len(texts(admin.get(path(blog, "Bread")), ".shelf li")) == 8
    found = admin.get(path(blog, "Bread"), params={"q": "telesc"})
    assert texts(found, ".shelf .facts") == ["Now in Telescope"] * 12
    assert len(texts(admin.get(path(blog, "Bread") + "/tree"), ".dendrogram a[href]")) == 12


def test_thirty_posts_move_in_one_step_and_one_undo_brings_them_back(admin, blog):
    before, chosen = blog.places, list(blog.places)[:30]
    send(admin, blog, HOME, name="Notes")
    notes = blog.categories["Notes"].id
    assert "Choose the category" in admin.post(HOME + "/place/move", data={"post": chosen}).text
    page = send(admin, blog, HOME + "/place/move", post=chosen + chosen[:2], to=notes)
    assert texts(page, "#activity strong") == ["Move 30 posts to “Notes”"]
    assert len(texts(admin.get(HOME + "/moves"), ".moves li")) == 30
    send(admin, blog, HOME + "/undo")
    assert blog.places == before


def test_a_rows_own_button_ignores_the_ticked_posts(admin, blog):
    one, ticked = blog.on["bread"][:2]
    address = f"{HOME}/place/pin?post={one}&to={blog.categories['Bread'].id}"
    send(admin, blog, address, post=ticked, to=blog.categories["Bicycle"].id)
    assert [blog.do(reading.by_id, i).placed_by for i in (one, ticked)] == ["seed", "engine"]


def test_undo_leaves_the_page_of_a_category_that_it_removes(admin, blog):
    send(admin, blog, HOME, name="Notes")
    form = {"back": path(blog, "Notes"), "category": blog.categories["Notes"].id}
    assert send(admin, blog, HOME + "/undo", **form).url.path == HOME


def test_a_refused_name_keeps_what_was_typed(admin, blog):
    page = admin.post(path(blog, "Bread") + "/edit", data={"name": "bicycle", "description": "Rye"})
    assert page.status_code == 409
    assert texts(page, "[role=alert]") == ["There is already a category called “Bicycle”."]
    assert texts(page, "textarea") == ["Rye"]


def test_a_mixed_category_is_flagged_and_split_after_a_preview(admin, blog):
    page = send(admin, blog, path(blog, "Bicycle") + "/merge", into=blog.categories["Bread"].id)
    assert "more than one subject" in page.text
    preview = send(admin, blog, path(blog, "Bread") + "/split")
    assert len(texts(preview, ".comparison details li")) == 12
    assert blog.homes("bread") == blog.homes("bicycle")
    assert "more than one subject" not in send(admin, blog, preview.url.path).text
    assert blog.homes("bread").isdisjoint(blog.homes("bicycle"))


def test_a_stale_proposal_says_so_and_changes_nothing(admin, blog):
    preview = send(admin, blog, HOME + "/reorganise", k=2)
    send(admin, blog, path(blog, "Bread") + "/edit", name="Baking")
    assert "can no longer be applied" in admin.post(preview.url.path).text
    assert blog.categories.keys() == {"Baking", "Bicycle", "Telescope"}


def test_a_proposal_shows_progress_until_the_indexer_has_run(admin, blog):
    address = admin.post(HOME + "/reorganise", data={"k": "auto"}).headers["location"]
    assert texts(admin.get(address), "progress[data-job]") == [""]


def test_settings_and_a_crossed_out_word_reach_the_engine(admin, blog):
    send(admin, blog, HOME + "/settings", mode="fixed", category_count=2, ignored_words="Rye")
    send(admin, blog, HOME + "/ignore", word="bread")
    assert len(blog.categories) == 2
    assert blog.do(settings.load).ignored_words == ("rye", "bread")
    typed = {"mode": "fixed", "category_count": "", "ignored_words": "kept"}
    refused = admin.post(HOME + "/settings", data=typed)
    assert (refused.status_code, texts(refused, "textarea")) == (422, ["kept"])
    assert blog.do(undo.last).label == "Ignore “bread”"


def test_why_names_the_words_and_what_came_second(admin, blog):
    post_id = blog.on["bread"][0]
    page = admin.get(f"{HOME}/why/{post_id}")
    assert "bread" in texts(page, ".chips li")
    assert "its second choice" in page.text
    blog.do(steering.move, "Bicycle", [post_id])
    page = admin.get(f"{HOME}/why/{post_id}")
    assert "You filed it there" in page.text
    assert texts(page, ".bars li > :first-child")[:2] == ["Bicycle", "Bread"]


def test_diagnostics_mark_the_choice_and_flag_a_tiny_category(admin, blog):
    blog.do(steering.move, "Notes", blog.on["bread"][:1])
    page = send(admin, blog, HOME + "/diagnostics")
    assert texts(page, ".plot.line text.mark") == ["Suggested: 3", "Today: 4"]
    assert len(texts(page, ".plot.boxes rect")) == 2
    assert texts(page, ".plot.sizes a:has(.flag) title") == ["Notes"]


def test_the_activity_says_when_the_engine_has_followed(admin, blog):
    resting = admin.get(HOME + "/activity").json()
    admin.post(path(blog, "Bread") + "/delete")
    assert admin.get(HOME + "/activity").json()["work"]
    blog.index()
    after = admin.get(HOME + "/activity").json()
    assert after["work"] == resting["work"] == ""
    assert after["edition"] > resting["edition"]


def test_diagnostics_say_when_they_are_out_of_date(admin, blog):
    blog.job("diagnose")
    page = admin.get("/admin/categories/diagnostics").text
    assert "The fit that made today's categories" in page
    assert "out of date" not in page
    leaving, staying, *others = blog.categories.values()
    blog.do(steering.merge, leaving.id, staying.id)
    page = admin.get("/admin/categories/diagnostics").text
    assert "out of date" in page
    assert f"Today: {len(others) + 2}" not in page
    assert f"Today, as suggested: {len(others) + 2}" not in page


def test_names_are_offered_until_all_are_reviewed(admin, blog):
    assert "Review the names" in admin.get(HOME).text
    page = admin.get(HOME + "/names")
    assert len(texts(page, ".name-list .hint li")) == 3 * 4
    offered = texts(admin.get(path(blog, "Bread") + "/edit"), "button[name=name]")
    send(admin, blog, path(blog, "Bread") + "/name", name=offered[0])
    rest = [blog.categories[name].id for name in ("Bicycle", "Telescope")]
    assert "Review the names" not in send(admin, blog, HOME + "/names", category=rest).text
    assert blog.categories.keys() == {offered[0], "Bicycle", "Telescope"}


def test_why_tells_of_following_refusing_and_releasing(admin, blog):
    loaves = blog.do(steering.pin, "Loaves", blog.on["bread"][:3])
    follower = next(i for i in blog.on["bread"][3:] if blog.places[i] == "Loaves")
    why = f"{HOME}/why/{follower}"
    assert "It followed your pins from Bread" in texts(admin.get(why), "#why p")[0]
    page = send(admin, blog, f"{HOME}/place/refuse", post=follower, to=loaves, back=why)
    assert "You said it does not belong in Loaves." in texts(page, "#why .hint")
    assert len(texts(admin.get(f"{HOME}/{loaves}/refusals"), ".shelf li")) == 1
    page = send(admin, blog, f"{HOME}/place/allow", post=follower, to=loaves, back=why)
    assert "does not belong" not in page.text
    assert blog.places[follower] == "Loaves"
    blog.do(steering.move, "Bicycle", [follower])
    assert (
        "You released it"
        in send(admin, blog, f"{HOME}/place/release", post=follower, back=why).text
    )


def test_releasing_a_category_sends_its_followers_back(admin, blog):
    blog.do(steering.pin, "Loaves", blog.on["bread"][:3])
    send(admin, blog, path(blog, "Loaves") + "/release")
    assert {blog.places[i] for i in blog.on["bread"][3:]} == {"Bread"}


def test_pins_on_the_subject_of_another_category_offer_the_merge(admin, blog, command):
    said = command("pin", "Loaves", "p1", "p2", "p3").stderr
    assert "“Bread” looks like the same subject" in said
    for page in HOME, path(blog, "Loaves"):
        assert texts(admin.get(page), "button[name=into]") == ["Merge it into Loaves"]


def test_a_post_that_fits_nowhere_is_listed_with_choices_but_a_draft_is_not(admin, client, blog):
    blog.store([STRAY], status="draft")
    (stray,) = blog.store([(STRAY[0], STRAY[1] + "Morning.")])
    blog.index()
    assert "Without a category" in admin.get(HOME).text
    assert "not enough like any category" in admin.get(f"{HOME}/why/{stray}").text
    assert "36 posts in 3 categories" in client.get("/").text
    page = admin.get(HOME + "/unfiled")
    assert texts(page, "#posts .heading") == ["Walrus tusks"]
    button = LexborHTMLParser(page.text).css_first("#posts button")
    send(admin, blog, button.attributes["formaction"])
    assert button.text() == f"{blog.places[stray]}: Walrus tusks"


def test_the_list_of_posts_filters_by_who_filed_them(admin, blog):
    blog.store([STRAY])
    blog.do(steering.move, "Bicycle", blog.on["bread"][:2])
    blog.do(steering.pin, "Telescope", blog.on["telescope"][:1])
    for query, found in ("by_author", 3), ("by_author&q=bread", 2), ("nowhere", 1):
        assert len(texts(admin.get(f"/admin/posts?category={query}"), ".rows .heading")) == found


def test_every_close_call_can_be_reached(db, admin, blog, monkeypatch):
    for module in category, frame:
        monkeypatch.setattr(module, "PAGE_SIZE", 5)
    with db.write() as conn:
        conn.execute(fits.update().values(doubtful=True))
        writing.set_published(conn, blog.on["bread"][:1], False)
    assert "See all 11" in admin.get(path(blog, "Bread")).text
    pages = [admin.get(path(blog, "Bread") + f"/doubtful?page={n}") for n in (1, 2, 3)]
    boxes = [box for page in pages for box in LexborHTMLParser(page.text).css("#posts input")]
    assert sorted(int(box.attributes["value"]) for box in boxes) == blog.on["bread"][1:]


def test_only_my_categories_asks_first_when_none_is_mine(admin, blog):
    asked = admin.post(HOME + "/settings", data={"mode": "mine"})
    assert "leave 36 posts without one" in asked.text
    assert not blog.do(settings.load).only_my_categories
    send(admin, blog, HOME + "/settings", mode="mine", confirmed="yes")
    assert blog.categories == {}


@pytest.mark.parametrize("typed", ["", "0", "many"])
def test_a_bad_number_of_categories_is_refused_in_plain_words(admin, typed):
    page = admin.post(HOME + "/settings", data={"mode": "fixed", "category_count": typed})
    (message,) = texts(page, "[role=alert]")
    assert "categories" in message
    assert "_" not in message


def test_news_shows_on_every_page_until_it_is_kept_or_read(admin, blog):
    blog.add(chess=12)
    blog.do(news.record, [news.Event(99, "<b>Rye", None, None, blog.on["bread"][:4])])
    assert texts(admin.get("/admin/posts"), ".rail .count") == ["2 changed by the engine"]
    assert texts(admin.get(HOME), "#news p") == ["Opened Chess", "Closed <b>Rye"]
    assert texts(send(admin, blog, HOME + "/news/99"), "#news p") == ["Opened Chess"]
    assert "<b>Rye" in blog.categories
    assert not texts(
        send(admin, blog, HOME + "/news", category=blog.categories["Chess"].id), "#news"
    )
