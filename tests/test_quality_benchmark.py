import json

import pytest

from benchmarks import quality
from benchmarks.labelled import Labelled, Unlabelled
from tests.subjects import write

SUBJECTS = "bread", "bicycle", "telescope", "garden"


def labelled(tmp_path, category_of):
    path = tmp_path / "posts.jsonl"
    posts = (
        dict(
            zip(("title", "body"), write(subject, n), strict=True), category=category_of(subject, n)
        )
        for n in range(12)
        for subject in SUBJECTS
    )
    path.write_text("\n".join(map(json.dumps, posts)))
    return Labelled.read(path)


def test_labels_that_follow_the_words_score_full_marks(tmp_path):
    blog = labelled(tmp_path, lambda subject, n: subject)
    assert quality.related(blog)["topic"] == 1
    assert quality.categories(blog)["ari_unaided"] == 1
    assert quality.pins(blog)["accuracy"] == 1
    assert quality.growth(blog)["ari_grown"] == 1
    niche = quality.niche(blog)
    assert (niche["precision"], niche["disturbed"]) == (1, 0)
    assert niche["f1_answered"] > niche["f1"]


def test_labels_that_ignore_the_words_score_as_chance_does(tmp_path):
    blog = labelled(tmp_path, lambda subject, n: f"week {n % 4}")
    assert quality.related(blog)["topic"] < 0.4
    assert quality.categories(blog)["ari"] < 0.05


def test_a_blog_without_labels_cannot_be_scored(tmp_path):
    with pytest.raises(Unlabelled):
        quality.categories(labelled(tmp_path, lambda subject, n: None))


def test_a_posts_own_tags_do_not_help_to_suggest_them(tmp_path):
    def score(tag_of):
        posts = labelled(tmp_path, tag_of).posts
        return quality.tags(Labelled([post | {"tags": [post["category"]]} for post in posts]))

    assert score(lambda subject, n: f"t{SUBJECTS.index(subject)}")["top_three"] == 1
    assert score(lambda subject, n: f"{subject}{n}")["top_three"] == 0


def test_search_is_scored_on_the_blogs_own_words(tmp_path):
    blog = labelled(tmp_path, lambda subject, n: subject)
    found = quality.slips(blog)
    assert found["slip_unaided"] < 0.1 < 0.9 < found["slip"]
    assert quality.key_words(blog) == {"links": 20, "dead": 0}
