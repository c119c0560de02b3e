"""Automatic names, from stored posts."""

import json
from pathlib import Path

import pytest
from sqlalchemy import delete, select, update

from blog.content import changes, settings
from blog.content.categories import steering
from blog.exchange import demo
from blog.indexer.categories import names
from blog.store import tables
from blog.store.category_tables import name_suggestions
from tests.subjects import Blog, write

FILLERS = ["amber", "birch", "cedar", "delta", "ember", "fjord"]


def suggestions(blog):
    with blog.db.read() as conn:
        found = dict(conn.execute(select(*name_suggestions.c["category_id", "names"])).all())
    return {name: found[category.id] for name, category in blog.categories.items()}


def name_of(db, title, body, footer=""):
    """What six posts of this form are called, on a blog with two other subjects."""
    blog = Blog(db)
    others = (write(subject, n) for subject in ("chess", "violin") for n in range(6))
    blog.store([(heading, f"{text} {footer}") for heading, text in others])
    ids = blog.store([(title.format(word), f"{body} {footer}") for word in FILLERS])
    blog.index()
    return blog.places[ids[0]]


@pytest.mark.parametrize(
    ("title", "body", "name"),
    [
        ("Using GitHub Actions for {}", "I run it in GitHub Actions.", "GitHub Actions"),
        ("{} in SQLite", "Open sqlite-utils, then look at SQLite.", "SQLite"),
        ("Fixing {} on macOS", "It works on macOS.", "macOS"),
        ("{} soup", "Warm the soup. All soups keep.", "Soups"),
        ("{} and proof of stake", "It is proof of stake.", "Proof of Stake"),
        ("Knitting {}, part two", "This part is on knitting.", "Knitting"),
        ("{} in C++", "We like C++.", "C++"),
        ("Filtering {} with jq", "I pipe it to jq.", "jq"),
        ("{} on login.gov", "It is on login.gov now.", "login.gov"),
        ("{} procurement", "It was a procurement. We like procurement.", "Procurement"),
        ("{}", "It is the model. " * 4 + "It is for tides. " * 3, "Tides"),
    ],
)
def test_a_name_reads_as_an_editor_would_write_it(db, title, body, name):
    assert name_of(db, title, body) == name


def test_a_footer_under_every_post_names_nothing(db):
    assert name_of(db, "{}", "On kayaks, and more kayaks.", footer="Newsletter! " * 20) == "Kayaks"


def test_chinese_names_are_whole_words(db):
    blog = Blog(db)
    blog.do(settings.change, {"language": "zh"})
    starts = ["麻婆", "家常", "香煎", "凉拌", "脆皮", "铁板"]
    for dish in "豆腐", "意大利面", "汤":
        blog.store(
            [
                (f"{start[::-1] if dish == '汤' else start}{dish}的做法", f"好吃的 {dish}。")
                for start in starts
            ]
        )
    blog.index()
    assert set(blog.categories) == {"豆腐", "意大利面", "汤"}
    assert blog.categories["意大利面"].key_words[0] in ("意大利", "面")


@pytest.mark.parametrize(
    ("language", "frame", "subjects"),
    [
        ("ja", "今日は{}について書きます。", ["プログラミング", "写真"]),
        ("ko", "오늘의 이야기: {}. ", ["프로그래밍", "자전거"]),
        ("de", "Das ist ein Text über {}.", ["Fahrräder", "Gärten"]),
        ("ru", "Это про {}.", ["велосипеды", "огород"]),
    ],
)
def test_names_in_other_languages_are_whole_words(db, language, frame, subjects):
    blog = Blog(db)
    blog.do(settings.change, {"language": language})
    for subject in subjects:
        blog.store([(str(number), frame.format(subject) * 3) for number in range(6)])
    blog.index()
    assert set(blog.categories) == {subject.capitalize() for subject in subjects}


def test_a_name_that_the_author_has_is_not_used_again(db):
    blog = Blog(db)
    blog.do(steering.create, "Violins")
    blog.add(violin=6, chess=6)
    (name,) = blog.homes("violin")
    assert "violin" not in name.lower()


def test_the_sample_blog_falls_into_its_six_subjects(db):
    demo.add_samples(db)
    blog = Blog(db)
    blog.index()
    places = list(blog.places.values())
    assert sorted(map(places.count, blog.categories)) == [6, 6, 7, 7, 7, 7]
    assert set(places) == {"Astronomy", "Bread", "Cycling", "Databases", "Gardening", "Photography"}


def test_a_category_that_takes_in_several_others_is_named_again(db):
    blog = Blog(db).add(bread=8, bicycle=8, telescope=8)
    blog.do(settings.change, {"category_count": "1"})
    assert set(blog.categories).isdisjoint({"Bread", "Bicycle", "Telescope"})


@pytest.mark.parametrize("title", ["Friday: {}", "Improving {}", "Lovely {}", "{} de"])
def test_no_weekday_verb_adjective_or_particle_is_a_name(db, title):
    assert name_of(db, title, "It is on kayaks, as kayaks are, and on my kayaks.") == "Kayaks"


@pytest.mark.parametrize(
    ("language", "words", "subjects"),
    [
        ("en", ["telescope galaxy nebula comet", "yarn wool needles"], {"Astronomy", "Knitting"}),
        ("fr", ["télescope galaxie planète", "film acteur réalisateur"], {"Astronomie", "Cinéma"}),
        ("de", ["Teleskop Galaxie Planet", "Kamera Linse Fotograf"], {"Astronomie", "Fotografie"}),
        ("es", ["telescopio galaxia planeta", "álbum canción banda"], {"Astronomía", "Música"}),
        ("zh", ["望远镜，星系，行星", "酒店，航班，游客"], {"天文", "旅行"}),
    ],
)
def test_a_subject_that_no_post_mentions_names_them_in_the_blogs_language(
    db, language, words, subjects
):
    blog = Blog(db)
    blog.do(settings.change, {"language": language})
    blog.store([(str(number), text) for text in words for number in range(6)])
    blog.index()
    assert set(blog.categories) == subjects


@pytest.mark.parametrize(
    ("language", "expected"),
    [("korean", {"식빵", "자전거", "카메라"}), ("thai", {"ขนมปัง", "จักรยาน", "กล้อง"})],
)
def test_korean_and_thai_names_are_single_words(db, language, expected):
    lines = Path(__file__).with_name(f"{language}.jsonl").read_text("utf-8").splitlines()
    blog = Blog(db)
    blog.do(settings.change, {"language": language[:2]})
    blog.store([(post["title"], post["body"]) for post in map(json.loads, lines)])
    blog.index()
    assert set(blog.categories) == expected


def test_the_few_posts_in_a_second_language_are_named_for_it(db):
    blog = Blog(db).add(index=False, chess=8, violin=8)
    text = "Dit is een stuk dat ik over de zin van het gedoe en de onzin van de rest heb gemaakt."
    ids = blog.store([(str(number), text) for number in range(6)], lang="en")
    blog.index()
    assert blog.places[ids[0]] == "Nederlands"


def test_the_authors_tag_comes_first_and_is_written_as_the_posts_write_it(db):
    blog = Blog(db).add(index=False, chess=8)
    written = [write("bread", number) for number in range(8)]
    tagged = [(title, f"{text} It is for BreadTube.") for title, text in written]
    ids = blog.store(tagged, tags=("breadtube", "2021", "easy"))
    blog.index()
    assert blog.places[ids[0]] == "BreadTube"
    assert suggestions(blog)["BreadTube"][0] == "Bread"


def test_crossing_out_a_name_gives_another_that_describes_the_posts(db):
    blog = Blog(db).add(index=False, chess=6, violin=6)
    body = "Simmer the broth or stock in a pot with carrots. The soup keeps."
    ids = blog.store([(f"{word} soup", body) for word in FILLERS])
    blog.index()
    assert blog.places[ids[0]] == "Soups"
    blog.do(settings.change, {"ignored_words": "soup"})
    assert blog.places[ids[0]] in ("Broths", "Stews")


def test_every_category_offers_names_that_no_category_has(db):
    blog = Blog(db).add(bread=8, bicycle=8, telescope=8)
    blog.do(lambda conn: steering.edit(conn, blog.categories["Bicycle"].id, name="Astronomy"))
    offered = suggestions(blog)
    assert offered["Astronomy"][:2] == ["Bicycle", "Cycling"]
    assert all(0 < len(found) <= names.SUGGESTED for found in offered.values())
    assert not any(name in blog.categories for found in offered.values() for name in found)


def test_a_new_post_ranks_no_names_again_but_many_do(db, monkeypatch):
    blog = Blog(db).add(bread=12, bicycle=12)
    before, ranked, rank = suggestions(blog), [], names.rank
    monkeypatch.setattr(names, "rank", lambda *args: ranked.append(args[1]) or rank(*args))
    blog.add(bread=1)
    assert (ranked, suggestions(blog)) == ([], before)
    blog.add(bread=6)
    assert len(ranked) == 1


def test_a_name_that_these_rules_would_not_give_is_kept_and_better_ones_are_offered(db):
    blog = Blog(db).add(bread=8, bicycle=8)
    with db.write() as conn:
        old = update(tables.categories).values(name="Zijn & Van", name_key="zijn & van")
        conn.execute(old.where(tables.categories.c.name == "Bread"))
        conn.execute(delete(name_suggestions))
    blog.add(bread=1).add(bread=12)
    assert set(blog.categories) == {"Zijn & Van", "Bicycle"}
    assert suggestions(blog)["Zijn & Van"][0] == "Bread"


def test_a_name_is_replaced_when_the_posts_are_rewritten_on_something_else(db):
    blog = Blog(db).add(index=False, chess=8, violin=8)
    body = "Take the paddle to the river, and wear a helmet in the rapids."
    first = blog.store([(f"{word} kayaks", body) for word in FILLERS])
    blog.index()
    category = blog.categories["Kayaks"].id
    with db.write() as conn:
        for post_id in first:
            title = update(tables.posts).values(title=f"Canoes {post_id}")
            conn.execute(title.where(tables.posts.c.id == post_id))
        changes.record(conn, changes.Change.POST, first)
    blog.index()
    assert blog.categories["Canoes"].id == category
