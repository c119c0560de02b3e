import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blog.analysis.text import words
from blog.analysis.text.languages import language_of, term_of
from blog.analysis.text.words import search_text, split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't e-mail me!", "Don t e mail me"),
        ("C++17, C#, F# and ASP.NET", "C++ 17 C# F# and ASP .NET"),
        ("i++ is done.Netflix", "i is done Netflix"),
        ("Привет, мир", "Привет мир"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("红烧肉，好", "红烧 烧肉 好"),
        ("用SQLite存储", "用 SQLite 存储"),
        ("コーヒー", "コー ーヒ ヒー"),
        ("ＡＢＣ ﬁne", "ABC fine"),
        ("hy\u00adphen Kindred™", "hyphen Kindred"),
        ("see https://example.com/a_b?c=d or www.example.com", "see or"),
        ("a data:image/png;base64,QUJD+/== b", "a b"),
        ("访问https://example.com/x了解", "访问 了解"),
        ("x" * 65, ""),
    ],
)
def test_text_is_split_into_words(text, expected):
    assert split_words(text) == expected.split()


def test_composed_and_decomposed_accents_give_the_same_words():
    text = "crème brûlée йод 한국어"
    assert split_words(unicodedata.normalize("NFD", text)) == split_words(text)


def test_search_text_keeps_stop_words_and_endings_but_not_capitals_or_accents():
    assert search_text("The Cafés of İzmir, STRAßE й") == "the cafes of izmir strasse й"


@given(st.text(st.characters()))
def test_search_text_holds_nothing_that_the_search_index_would_split_on(text):
    for character in search_text(text):
        assert not character.isascii() or character.isalnum() or character in " +#."


def test_search_text_remembers_only_so_much(monkeypatch):
    monkeypatch.setattr(words, "REMEMBERED_CHUNKS", 10)
    text = " ".join(f"unheard{number}" for number in range(50))
    assert search_text(text) == text
    assert len(words._searchable) <= 10


def test_splitting_words_does_not_load_numpy():
    check = "import sys, blog.analysis.text.words; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("word", "language", "term"),
    [
        ("Running", "en", "run"),
        ("the", "en", None),
        ("2024", "en", None),
        ("Go", "en", "go"),
        ("going", "en", None),
        ("R", "en", "r"),
        ("r", "en", None),
        ("C++", "en", "c++"),
        (".NET", "en", ".net"),
        ("Häuser", "de", "haus"),
        ("und", "de", None),
        ("книгами", "ru", "книг"),
        ("the", "ru", None),
        ("我们", "zh", None),
        ("words", "xx", "words"),
    ],
)
def test_words_are_stopped_and_stemmed_by_language(word, language, term):
    assert term_of(word, language) == term


@pytest.mark.parametrize(
    ("text", "stated", "site", "language"),
    [
        ("It is the best of all the loaves", "pt-BR", "en", "pt"),
        ("Das ist ein Brot, und es ist mit Mehl gebacken", None, "en", "de"),
        ("This is the bread that we bake with rye", None, "de", "en"),
        ("Это хлеб, и мы его печём из ржи на закваске", None, "en", "ru"),
        ("flour water salt yeast", None, "fr", "fr"),
        ("", None, "en-GB", "en"),
    ],
)
def test_a_post_is_in_its_own_language_else_its_stop_words_else_the_sites(
    text, stated, site, language
):
    assert language_of(text, stated, site) == language
