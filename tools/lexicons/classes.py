"""Which common words of a language make poor headings: verbs, adjectives and general nouns.

English words are looked up in Brill's tagger lexicon, and Russian ones in OpenCorpora's. A
classifier learns from the English words' vectors and labels the other languages, whose vectors lie
in the same space. A second one learns from those labels what each language's endings mean, which
corrects the first and reaches rarer words.
"""

from functools import cache
from importlib.resources import files

import numpy as np
import pymorphy3
import wordfreq
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from blog.analysis.text.languages import term_of
from tools.lexicons.words import Vectors, common_words, word_vectors

CLASSED_WORDS = 80_000
# A noun among this many of the commonest words says little by itself.
GENERAL_WORDS = 2500
LONGEST_ENDING = 5
_CLASSES = {"NN": "noun", "JJ": "adjective"} | dict.fromkeys(("VB", "RB", "IN", "UH", "CD"), "verb")


def classes_in(language: str) -> dict[str, list[str]]:
    listed = wordfreq.top_n_list(language, CLASSED_WORDS)
    words = [word for word in listed if word.isalpha() and term_of(word, language)]
    if language == "ru":
        labels = _russian(words)
    else:
        labels = _tagged() if language == "en" else _guessed(words, language)
    classes: dict[str, list[str]] = {"verb": [], "adjective": [], "general": []}
    for place, word in enumerate(words):
        label = labels.get(word, "noun")
        if label != "noun" or place < GENERAL_WORDS:
            classes.get(label, classes["general"]).append(word)
    return {label: sorted(found) for label, found in classes.items()}


def _russian(words: list[str]) -> dict[str, str]:
    """A noun that is not in the nominative goes with the adjectives: it cannot stand alone."""
    analyser, labels = pymorphy3.MorphAnalyzer(), {}
    for word in filter(analyser.word_is_known, words):
        tags = [parse.tag for parse in analyser.parse(word)]
        if tags[0].POS == "NOUN":
            labels[word] = "noun" if any({"NOUN", "nomn"} in tag for tag in tags) else "adjective"
        else:
            labels[word] = "adjective" if tags[0].POS in ("ADJF", "PRTF") else "verb"
    return labels


def _guessed(words: list[str], language: str) -> dict[str, str]:
    known = common_words(language)
    by_meaning = _classifier().predict_log_proba(word_vectors(language))
    endings = LogisticRegression(max_iter=500).fit(_endings(known), by_meaning.argmax(axis=1))
    chances = dict(zip(words, endings.predict_log_proba(_endings(words)), strict=True))
    for word, chance in zip(known, by_meaning, strict=True):
        chances[word] = chances.get(word, 0) + chance
    return {word: str(_classifier().classes_[chance.argmax()]) for word, chance in chances.items()}


def _endings(words: list[str]) -> Vectors:
    lengths = range(1, LONGEST_ENDING + 1)
    endings = ([word[-length:] for length in lengths if length < len(word)] for word in words)
    return FeatureHasher(2**16, input_type="string").transform(endings)


@cache
def _tagged() -> dict[str, str]:
    lines = (files("textblob") / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    entries = (line.split() for line in lines if not line.startswith(";"))
    tagged = {word: _CLASSES[tag[:2]] for word, tag, *_ in entries if tag[:2] in _CLASSES}
    # Adjectives such as "Swiss" are listed with their capital only.
    return {word.lower(): label for word, label in tagged.items() if label == "adjective"} | tagged


@cache
def _classifier() -> LogisticRegression:
    labels = np.array([_tagged().get(word, "") for word in common_words("en")])
    tagged = labels != ""
    return LogisticRegression(C=10, max_iter=500).fit(word_vectors("en")[tagged], labels[tagged])
