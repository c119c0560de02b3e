"""The list of subjects, and the words of a language that point to each."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from blog.analysis.text.languages import term_of
from blog.analysis.text.words import fold, split_words
from tools.lexicons.words import Vectors, centred, common_words, unit, word_vectors

LANGUAGES = "en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "zh", "ja", "ko"
# A word's weight rises from 0 to 1 between these cosines: to the subject's nearest cue, which finds
# translations, and to the mean of its cues, which tells the senses of a word apart.
NEAREST_CUE = 0.55, 0.85
ALL_CUES = 0.3, 0.6
# A word that is near many subjects is one that the model does not know.
SUBJECTS_A_WORD = 5
WORDS_A_SUBJECT = 120
# Where a language has cues written for it, the model's additions are less sure than those.
ADDITIONS = 0.6
# The commonest words, such as "game" and "open", have many senses, and count half.
EVERYDAY_WORDS = 800
FAINTEST = 0.15


class Subject(NamedTuple):
    names: dict[str, str]  # by language
    cues: dict[str, list[str]]  # by language: always English, and others where needed


def read_subjects() -> list[Subject]:
    subjects = []
    for line in _lines("subjects.txt"):
        *names, cues = line.split("|")
        names = names * len(LANGUAGES) if len(names) == 1 else names
        named = {code: name or names[0] for code, name in zip(LANGUAGES, names, strict=True)}
        subjects.append(Subject(named, {"en": cues.split()}))
    by_name = {subject.names["en"]: subject for subject in subjects}
    for line in _lines("native_cues.txt"):
        if line in by_name:
            subject = by_name[line]
        else:
            language, *words = line.split()
            subject.cues[language] = words
    return subjects


def cues_in(language: str, subjects: list[Subject]) -> list[dict[str, float]]:
    """For each subject, words of the language with weights up to 1."""
    words = common_words(language)
    known, everyday = set(words), set(words[:EVERYDAY_WORDS])
    tables = []
    for subject, column in zip(subjects, _weights(language, subjects).T, strict=True):
        column *= ADDITIONS if language in subject.cues else 1
        best = np.argsort(-column, kind="stable")[:WORDS_A_SUBJECT]
        table = {words[row]: float(column[row]) for row in best if column[row] >= FAINTEST}
        # An English cue that is no common word of the language is jargon, which it borrows.
        borrowed = [cue for cue in subject.cues["en"] if cue not in known]
        table |= dict.fromkeys([*borrowed, *subject.cues.get(language, ())], 1.0)
        for word in table:
            table[word] *= 0.5 if word in everyday else 1
        name = subject.names[language]
        named = [fold(word) for word in split_words(name) if term_of(word, language)]
        # One word of a longer name, such as "board" or "social", may mean something else.
        table |= dict.fromkeys(named if len(named) == 1 else [fold(name)] * name.isalpha(), 1.0)
        tables.append(table if subject.cues["en"] else {})
    return tables


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _weights(language: str, subjects: list[Subject]) -> Vectors:
    """(words, subjects)"""
    words = word_vectors(language)
    listed = [[fold(subject.names["en"]), *subject.cues["en"]] for subject in subjects]
    cues = centred([cue for cues in listed for cue in cues], "en")
    names = centred([fold(subject.names[language]) for subject in subjects], language)
    nearest, overall = np.empty((2, len(words), len(subjects)), np.float32)
    for column, own in enumerate(np.split(cues, np.cumsum(list(map(len, listed)))[:-1])):
        own = np.vstack([own, names[column]])
        nearest[:, column] = (words @ own.T).max(axis=1)
        overall[:, column] = words @ unit(own.mean(axis=0))
    weights = np.interp(nearest, NEAREST_CUE, (0, 1)) * np.interp(overall, ALL_CUES, (0, 1))
    # A word points less to a subject than to another that it is nearer to.
    closeness = (nearest + overall).clip(0)
    weights *= (closeness / closeness.max(axis=1, keepdims=True)) ** 2
    weights *= np.minimum(1, SUBJECTS_A_WORD / np.maximum(weights.sum(axis=1), 1))[:, None] ** 2
    return weights.astype(np.float32)
