from pathlib import Path

import pytest

from blog.analysis.naming.lexicon import CUE_WEIGHT, FOLDER, lexicon, name_terms
from blog.analysis.naming.names import LONGEST_NAME, Ranked, assign
from blog.analysis.text.words import fold

SOURCE = Path(__file__).parents[3] / "tools" / "lexicons" / "subjects.txt"


@pytest.mark.parametrize("language", sorted(path.name[:2] for path in FOLDER.glob("*.json.gz")))
def test_each_language_has_every_subject_under_a_name_of_its_own(language):
    known = lexicon(language)
    assert len(known.subjects) == len(known.cues) == len(lexicon("en").subjects)
    assert len(set(map(fold, known.subjects))) == len(known.subjects)
    assert max(map(len, known.subjects)) <= LONGEST_NAME
    assert all(known.cues[1:])


def test_the_lexicons_were_made_from_the_list_as_it_stands():
    lines = [line for line in SOURCE.read_text("utf-8").splitlines() if line and line[0] != "#"]
    assert lexicon("en").subjects == [line.partition("|")[0] for line in lines]


@pytest.mark.parametrize("language", ["fi", "zh-TW", "../en", ""])
def test_a_language_without_a_file_has_no_subjects(language):
    assert lexicon(language).subjects == []


def test_a_name_stands_for_its_own_terms_and_less_so_for_its_subjects():
    terms = name_terms("security & Generics", "en-GB")
    assert (terms["secur"], terms["generic"], terms["malwar"]) == (1, 1, CUE_WEIGHT)
    assert name_terms("Zanzibar notes", "en") == {"zanzibar": 1, "note": 1}
    assert "farin" in name_terms("Pain", "fr").keys() & name_terms("Bread", "fr").keys()


def test_the_better_fit_gets_a_name_that_two_clusters_want_and_none_is_like_another():
    ranked = {
        0: [Ranked("Soups", 0.3), Ranked("Lentil Soup", 0.2), Ranked("Stews", 0.1)],
        1: [Ranked("Soups", 0.5)],
        2: [Ranked("Salads", 0.5)],
        3: [],
    }
    assert assign(ranked, ["salads"], "en") == {
        0: "Stews",
        1: "Soups",
        2: "Salads 2",
        3: "Miscellany",
    }
