"""Words in Chinese, Japanese, Thai, Lao, Khmer and Burmese, and Korean words less their particles.

ICU's dictionaries find the breaks. They are loaded on first use, which the web process never makes.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

import regex

_SCRIPTS = regex.compile(
    r"(?P<ko>\p{Hangul})|(?P<ja>[\p{Hiragana}\p{Katakana}])|(?P<zh>\p{Han})"
    r"|(?P<th>\p{Thai})|(?P<lo>\p{Lao})|(?P<km>\p{Khmer})|(?P<my>\p{Myanmar})"
)
_BLOCKS = re.compile("[\u0e00-\u11ff\u1780-\u17ff\u3040-\ud7af\U00020000-\U0003ffff]")
# NFKC takes these Thai and Lao vowels apart, and the dictionaries know them only whole.
_SPLIT_VOWELS = ("\u0e4d\u0e32", "\u0e33"), ("\u0ecd\u0eb2", "\u0eb3")

# Korean particles come in pairs: one follows a final consonant and the other a vowel.
_AFTER_CONSONANT = (
    "으로부터 으로는 으로도 으로서 으로써 으로 이라는 이라고 이란 이나 이랑 과의 과는 은 을"
)
_AFTER_VOWEL = "로부터 로는 로도 로서 로써 라는 라고 와의 와는 는 를"
_AFTER_EITHER = (
    "에서는 에서도 에서의 에게서 에게는 에서 에게 에는 에도 부터 까지 처럼 보다 마다 한테 에"
)
# These also end many nouns of two syllables, such as 사과, 포도 and 회의, which are left whole.
_DOUBTFUL = "이 과", "가 와 로", "의 도 만 들"
# The verbs "do", "become" and "be", which attach to a noun.
_LIGHT_VERB = regex.compile(
    r"(?<=..)(?:[합됩입]니[다까]|[했됐였].+|[하되][는고기여며면지게다던어].*|해[서요야도]|이다|[한된]다|[할된될])$"
)
_KOREAN_GRAMMAR = regex.compile(
    r"[나너저그]의|.*(?:니다|[어아해세네에예고군]요|[었았였했겠있없않같좋].*|[는한된]다|지만|면서|[는은]데|려고|으면)"
)
# Hiragana alone spells particles and endings. A word that ends in it is a verb or an adjective.
_JAPANESE_GRAMMAR = regex.compile(
    r"\p{Hiragana}{1,2}|.*[るたてでいすうくばらだなにっしきれえせ]|.*ません"
)
_OKURIGANA = regex.compile(r"(?![はがをにのとでもへやかだな]|より|まで|し[かて])\p{Hiragana}")
_HAN = regex.compile(r"\p{Han}")


def script_language(word: str) -> str | None:
    """The language that the word's first letter implies, for the scripts of this module."""
    found = _SCRIPTS.match(word)
    return found.lastgroup if found else None


def occurs_in(text: str) -> bool:
    """Whether the text may have letters of these scripts. It is quick, and can err towards yes."""
    return not text.isascii() and bool(_BLOCKS.search(text))


def cut(run: str) -> list[str]:
    """The words in a run of letters of these scripts."""
    if script_language(run) == "ko":
        noun = _without_particle(_LIGHT_VERB.sub("", run))
        return [noun[:-1] if len(noun) > 2 and noun.endswith("들") else noun]
    pieces = list(_breaker()(recomposed(run)))
    if not _OKURIGANA.search(run):
        return pieces
    words: list[str] = []
    for word in pieces:
        # The dictionary cuts many Japanese verbs after their kanji.
        if words and _OKURIGANA.match(word) and _HAN.fullmatch(words[-1]):
            words[-1] += word
        else:
            words.append(word)
    return words


def recomposed(text: str) -> str:
    for parts, whole in _SPLIT_VOWELS:
        text = text.replace(parts, whole)
    return text


def stem(word: str, language: str) -> str | None:
    """None for a Korean or Japanese verb, adjective or particle."""
    if language == "ko":
        # 고양이 loses its last syllable when it stands alone, so it must after a particle too.
        return None if _KOREAN_GRAMMAR.fullmatch(word) else _without_particle(word)
    return None if language == "ja" and _JAPANESE_GRAMMAR.fullmatch(word) else word


@cache
def _breaker() -> Callable[[str], Iterable[str]]:
    from icu4py.breakers import WordBreaker
    from icu4py.locale import Locale

    return partial(WordBreaker, locale=Locale(""))


def _without_particle(word: str) -> str:
    for shortest, (consonant, vowel, either) in (
        (1, (_AFTER_CONSONANT, _AFTER_VOWEL, _AFTER_EITHER)),
        (2, _DOUBTFUL),
    ):
        for end in range(max(shortest, len(word) - 4), len(word)):
            final = (ord(word[end - 1]) - ord("가")) % 28  # 0 for none, and 8 for ㄹ
            fitting = f"{either} {consonant if final else vowel} {'로' * (final == 8 and end > 1)}"
            if word[end:] in fitting.split():
                return word[:end]
    return word
