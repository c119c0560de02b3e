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
        ("红烧肉，好", "红烧 肉 好"),
        ("用SQLite存储", "用 SQLite 存储"),
        ("コーヒーを食べた", "コーヒー を 食べた"),
        ("ทำขนมปังด้วยยีสต์", "ทำ ขนมปัง ด้วย ยีสต์"),
        ("카메라의 렌즈는 책을 친구들과 공부합니다", "카메라 렌즈 책 친구 공부"),
        ("사과 포도 마을 회의", "사과 포도 마을 회의"),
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


def test_search_text_has_pairs_of_characters_wherever_the_words_break():
    assert search_text("红烧肉 コーヒー") == "红烧 烧肉 コー ーヒ ヒー"


def test_searching_loads_neither_numpy_nor_icu():
    check = (
        "import sys; from blog.content.search import queries as q;"
        "q.indexed_text('红烧肉'); q.parse('红烧肉 Friday ขนมปัง'); q.parse_loosely('红烧肉 March');"
        "sys.exit('numpy' in sys.modules or 'icu4py' in sys.modules)"
    )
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
        ("我们", "en", None),
        ("the", "fr", None),
        ("See", "de", "see"),
        ("ทำให้", "th", None),
        ("食べた", "ja", None),
        ("물었습니다", "ko", None),
        ("Friday", "en", None),
        ("Friday", "ru", None),
        ("vrijdag", "nl", None),
        ("Jun", "en", None),
        ("mar", "es", "mar"),
        ("février", "fr", None),
        ("марта", "ru", None),
        ("星期二", "zh", None),
        ("3rd", "en", None),
        ("3D", "en", "3d"),
        ("Sun", "en", "sun"),
        ("Sun", "not a language", "sun"),
    ],
)
def test_words_are_stopped_and_stemmed_by_language(word, language, term):
    assert term_of(word, language) == term


@pytest.mark.parametrize(
    ("text", "stated", "site", "language"),
    [
        ("farinha, água, sal", "pt-BR", "en", "pt"),
        ("Dit is het brood dat we met rogge bakken", "en", "en", "nl"),
        ("今日は東京でパンを焼きました。とても美味しかったです。", None, "en", "ja"),
        ("水煮鱼是一道麻辣鲜香、鱼肉嫩滑的经典川菜。", "en", "en", "zh"),
        ("Das ist ein Brot, und es ist mit Mehl gebacken", None, "en", "de"),
        ("This is the bread that we bake with rye", None, "de", "en"),
        ("Это хлеб, и мы его печём из ржи на закваске", None, "en", "ru"),
        ("flour water salt yeast", None, "fr", "fr"),
        ("", None, "en-GB", "en"),
    ],
)
def test_a_post_is_in_the_language_of_its_words_else_the_stated_one_else_the_sites(
    text, stated, site, language
):
    assert language_of(text, stated, site) == language


def test_measures_and_numbers_are_no_sign_of_another_language():
    assert language_of("1 c sugar 2 t vanilla 1 c flour 2 c oats 3 eggs", None, "en") == "en"


@pytest.mark.parametrize(
    ("written", "typed", "language"),
    [
        ("Łódź", "lodz", "pl"),
        ("Đakovo", "dakovo", "hr"),
        ("œufs", "OEUFS", "fr"),
        ("Straße", "STRASSE", "de"),
        ("smørbrød", "smorbrod", "no"),
        ("Encyclopædia", "encyclopaedia", "en"),
        ("Þingvellir", "thingvellir", "is"),
        ("IŞIK", "ışık", "tr"),
        ("İstanbul", "istanbul", "tr"),
        ("ΔΡΟΜΟΣ", "δρόμος", "el"),
        ("ёлка", "елка", "ru"),
        ("ёлка", "елка", "en"),
        ("за\u0301мок", "замок", "ru"),
        ("كَتَبَ", "كتب", "ar"),
        ("أحمد", "احمد", "ar"),
        ("إسلام", "اسلام", "ar"),
        ("كتـــاب", "كتاب", "ar"),
        ("کیمیا", "كيميا", "fa"),
        ("לֶחֶם", "לחם", "he"),
    ],
)
def test_spellings_of_one_word_are_one_for_search_and_for_likeness(written, typed, language):
    assert search_text(written) == search_text(typed)
    assert term_of(written, language) == term_of(typed, language) is not None


@pytest.mark.parametrize(
    "pair", ["йод иод", "їжак іжак", "ガラス カラス", "パン ハン", "काम कम", "दिन दीन", "ข้าว ขาว"]
)
def test_letters_that_make_another_word_are_kept_apart(pair):
    first, second = pair.split()
    assert search_text(first) != search_text(second)
    assert term_of(first, "en") != term_of(second, "en")


def test_vietnamese_is_searched_without_its_tones_but_compared_with_them():
    assert search_text("Đường") == "duong"
    assert term_of("bàn", "vi") != term_of("bán", "vi")


def test_digits_of_any_script_are_searched_alike():
    assert search_text("۱۴۰۲") == search_text("١٤٠٢") == "1402"


def test_a_stroke_by_itself_is_no_word():
    assert (search_text("ـــ a"), term_of("ـــ", "ar")) == ("a", None)
