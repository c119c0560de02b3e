"""Which language a post is in, and what that makes of its words: stop words and stems."""

from functools import cache

import Stemmer
import stopwordsiso

from blog.analysis.text.words import fold, split_words

# The packaged English list removes go, web, computer and test, which are subjects on a blog.
_ENGLISH = """
    a about above across actually after again against ago all almost along already also although
    always am among an and another any anyone anything anyway are aren around as at away be became
    because become becomes been before being below besides between both but by came can cannot
    come comes could couldn did didn do does doesn doing don done down during each eg either else
    enough especially etc even ever every everyone everything few for from further get gets
    getting give given gives goes going gone got had hadn has hasn have haven having he hence her
    here hers herself him himself his how however i ie if in indeed instead into is isn it its
    itself just least less let lets like likely ll lot lots made make makes making many may maybe
    me might more most mostly much must my myself need needed needs neither never no none nor not
    nothing now of off often on once one ones only onto or other others otherwise our ours
    ourselves out over own per perhaps please pretty probably quite rather re really said same say
    says see seem seemed seems seen several shall she should shouldn simply since so some someone
    something sometimes soon still such sure take taken takes than that the their theirs them
    themselves then there therefore these they thing things this those though three through
    throughout thus to together too took toward towards two under unless until up upon us use used
    uses using usually ve very via vs want wanted wants was wasn way ways we well went were weren
    what whatever when whenever where whereas wherever whether which while who whoever whom whose
    why will with within without won would wouldn yes yet you your yours yourself yourselves
"""
# The languages that can be told from their stop words when a post does not name its own.
DETECTED = (
    *("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "pl", "cs", "hu", "ro"),
    *("tr", "id", "ru", "uk", "el", "ar", "hi"),
)
# In these a word in Latin letters is a borrowed one, nearly always English.
OTHER_SCRIPTS = frozenset(
    {"ar", "bg", "bn", "el", "fa", "he", "hi", "hy", "ja", "ko", "ne", "ru", "ta", "th", "uk", "zh"}
)
# Programming languages. Any other single letter is an initial, a variable or half a contraction.
ONE_LETTER_NAMES = frozenset("CR")
# Enough of a post to tell its language by.
SAMPLE_CHARACTERS = 600
# Two words in five of running prose are stop words. Half that is still unmistakable.
STOP_WORD_SHARE = 0.2
# Related languages share stop words, so another must beat the site's by this factor.
CLEAR_LEAD = 1.5


def language_of(text: str, stated: str | None, site: str) -> str:
    """The stated language, else the one whose stop words fill the text, else the site's."""
    if stated:
        return _primary(stated)
    site = _primary(site)
    words = fold(text[:SAMPLE_CHARACTERS]).split()

    def hits(language: str) -> int:
        return sum(map(stop_words(language).__contains__, words))

    at_home = hits(site)
    if at_home * CLEAR_LEAD >= len(words) / 2:
        return site
    best = max(DETECTED, key=hits)
    clear = hits(best) > max(CLEAR_LEAD * at_home, STOP_WORD_SHARE * len(words), 2)
    return best if clear else site


@cache
def stop_words(language: str) -> frozenset[str]:
    listed = _ENGLISH if language == "en" else " ".join(stopwordsiso.stopwords(language))
    return frozenset(fold(word) for word in listed.split() if len(split_words(word)) == 1)


def term_of(word: str, language: str) -> str | None:
    """The term a word counts towards, or None for a word that says nothing of a subject."""
    if word.isascii():
        if len(word) == 1:
            return word.lower() if word in ONE_LETTER_NAMES else None
        if language in OTHER_SCRIPTS:
            language = "en"
    folded = fold(word)
    if folded in stop_words(language) or folded.isdigit():
        return None
    stemmer = _stemmer(language)
    return stemmer.stemWord(folded) if stemmer else folded


def _primary(tag: str) -> str:
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return "no" if code in ("nb", "nn") else code


@cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer(language, 0)
    except (KeyError, UnicodeError):
        return None
