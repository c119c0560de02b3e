"""Automatic names, from stored posts."""

import pytest

from blog.content import settings
from blog.content.categories import steering
from blog.exchange import demo
from tests.subjects import Blog, write

FILLERS = ["amber", "birch", "cedar", "delta", "ember", "fjord"]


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
    assert name_of(db, "{}", "On kayaks.", footer="Newsletter! " * 20) == "Kayaks"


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
    assert set(places) == {"Bikes", "Bread", "Gardening", "Photography", "SQLite", "Stargazing"}


def test_a_category_that_takes_in_several_others_is_named_again(db):
    blog = Blog(db).add(bread=8, bicycle=8, telescope=8)
    blog.do(settings.change, {"category_count": "1"})
    assert set(blog.categories).isdisjoint({"Bread", "Bicycle", "Telescope"})
