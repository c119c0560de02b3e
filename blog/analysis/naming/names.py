"""Ranking a category's possible names, and giving each category one that no other has."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from math import sqrt
from typing import NamedTuple

import numpy as np

from blog.analysis.naming.candidates import Candidate, candidates
from blog.analysis.naming.lexicon import lexicon, same_word, terms_in
from blog.analysis.naming.sample import Sample
from blog.analysis.text import unspaced
from blog.analysis.text.languages import primary
from blog.analysis.text.words import fold, normalised

# Two names joined by "&" must describe the posts much better than either alone.
JOINED = 0.52
# Characters that fit in a menu.
LONGEST_NAME = 32
# A name that scores less than this is true of too few posts, and "Miscellany" is better.
MISCELLANY = 0.07


class Ranked(NamedTuple):
    name: str
    score: float


def rank(sample: Sample, cluster: int, ignored: Sequence[str] = ()) -> list[Ranked]:
    """The cluster's possible names, best first. At most one of them joins two."""
    language = sample.language
    found = [
        (candidate.score(sample, cluster), candidate)
        for candidate in candidates(sample, cluster)
        if not is_ignored(candidate.text, ignored, language)
    ]
    found.sort(key=_lowest_last)
    best = found[0][0] if found else 0
    rivals = [c for score, c in found if score >= JOINED * best and "&" not in c.text]
    pairs = [
        _joined(rivals[0], other, language)
        for other in rivals[1:]
        if not alike(rivals[0].text, other.text, language)
    ]
    joined = sorted(((pair.score(sample, cluster), pair) for pair in pairs), key=_lowest_last)
    # A pair that covers few more posts than its first half is not even worth offering.
    found += [(score, pair) for score, pair in joined[:1] if score > sqrt(JOINED) * best]
    ranked = [Ranked(c.text, score) for score, c in found if score and len(c.text) <= LONGEST_NAME]
    if JOINED * best < MISCELLANY:  # it is a rival to the best
        ranked += [Ranked(name, MISCELLANY) for name in lexicon(language).subjects[:1]]
    return sorted(ranked, key=lambda name: -name.score)


def assign(
    ranked: Mapping[int, Sequence[Ranked]], taken: Iterable[str], language: str
) -> dict[int, str]:
    """A name for each cluster, unlike any that is taken. The best fit has first choice."""
    used, names = list(taken), {}
    offers = [(name, cluster) for cluster, found in ranked.items() for name in found]
    for (name, _), cluster in sorted(offers, key=lambda offer: -offer[0].score):
        if cluster not in names and not any(alike(name, other, language) for other in used):
            names[cluster] = name
            used.append(name)
    for cluster in sorted(ranked.keys() - names.keys()):
        name = ranked[cluster][0].name if ranked[cluster] else lexicon("en").subjects[0]
        numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
        keys = {fold(normalised(other)) for other in used}
        names[cluster] = next(name for name in numbered if fold(normalised(name)) not in keys)
        used.append(names[cluster])
    return {cluster: names[cluster] for cluster in ranked}


def is_good_enough(name: str, ranked: Sequence[Ranked]) -> bool:
    """Whether a name is the best, or the runner-up to one that does not join two subjects."""
    places = 1 if ranked and "&" in ranked[0].name else 2
    return any(name == other.name for other in ranked[:places])


def alike(first: str, second: str, language: str) -> bool:
    """Whether one name is the other, or has all of its words."""
    ours, theirs = set(terms_in(first, language)), set(terms_in(second, language))
    nested = bool(ours and theirs) and (ours <= theirs or theirs <= ours)
    return nested or same_word(normalised(first), normalised(second))


def is_ignored(name: str, ignored: Sequence[str], language: str) -> bool:
    """Whether the name has a word that the author crossed out."""
    terms = set(terms_in(name, language))
    return any(
        word in name
        if unspaced.script_language(word)
        else not terms.isdisjoint(terms_in(f"{word} {word.upper()}", language))
        for word in ignored
    )


def _lowest_last(scored: tuple[float, Candidate]) -> float:
    return -scored[0]


def _joined(first: Candidate, second: Candidate, language: str) -> Candidate:
    joint = "与" if primary(language) == "zh" else " & "
    worth = JOINED * min(first.worth, second.worth)
    return Candidate(first.text + joint + second.text, np.maximum(first.about, second.about), worth)
