"""Naming a category as an editor would: one or two nouns that its posts have and others lack."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import sqrt
from unicodedata import normalize

import numpy as np
from scipy.sparse import csr_array

from blog.analysis import sparse
from blog.analysis.naming import grammar, phrases
from blog.analysis.naming.phrases import concordance, is_unspaced, tokenise
from blog.analysis.naming.summary import distinct, strongest
from blog.analysis.sparse import Floats, Indices
from blog.analysis.text.counts import Document
from blog.analysis.text.languages import language_of, term_of
from blog.analysis.text.words import fold, split_words

# This many terms are looked at closely, each in up to this many titles.
CANDIDATES = 10
TITLES_READ = 20
# A word in the title says what a post is about; the same word in its body says so less surely.
BODY_WORTH = 0.7
# A word that no title has, like the sugar in every cake, keeps this part of its worth.
UNTITLED = 0.6
# A post is about a word that it uses this often. Counting on would favour narrow words.
MENTIONS = 4
# A use in a title counts as this many in a body, for finding and spelling a phrase.
TITLE_USES = 3
# A second word is added when it is worth this share of the first, on the posts the first misses.
SECOND_WORD = 0.35
# A phrase of this many words is a whole name.
WORDS_ALONE = 3
# A name fits while one of its words is in the first share of the posts, and each in the second.
FITTING_SHARE = 0.2
PRESENT_SHARE = 0.05
# Characters in each half of a name. Anything longer is a sentence or a code.
LONGEST_PART = 40
FALLBACK = "Notes"


@dataclass(frozen=True)
class Candidate:
    text: str
    terms: frozenset[str]
    title_score: float
    body_score: float
    titles: frozenset[int]  # the titles that have it
    mentions: Floats  # (posts,) how far each of the category's posts is about it, from 0 to 1

    @property
    def score(self) -> float:
        return self.title_score + self.body_score


class Namer:
    """Works from a sample of each cluster: (posts, terms) `counts`, with labels and titles."""

    def __init__(
        self,
        counts: csr_array,
        terms: Sequence[str],
        spellings: Sequence[str],
        labels: Indices,
        titles: Sequence[str],
        language: str,
        ignored: Sequence[str],
        is_written: Callable[[str], bool],
    ) -> None:
        self._terms, self._labels, self._titles = terms, labels, titles
        self._language, self._ignored, self._is_written = language, ignored, is_written
        self._spellings = dict(zip(terms, spellings, strict=True))
        self._columns = {term: column for column, term in enumerate(terms)}
        strength = np.minimum(np.log1p(counts.data) / np.float32(np.log1p(MENTIONS)), 1)
        self._mentions = sparse.with_data(counts, strength)
        self._all_mentions = sparse.column_sums(counts, strength)
        self._title_counts: dict[str, Counter[str]] = {}

    def name(
        self, samples: Mapping[int, Sequence[Document]], taken: Iterable[str]
    ) -> dict[int, str]:
        """A name for each cluster, unlike any other, given the text of some of its posts."""
        found = {cluster: self._candidates(cluster, posts) for cluster, posts in samples.items()}
        used, names = {fold(normalize("NFKC", name)) for name in taken}, {}
        spent = {_terms_in(part, self._language) for name in used for part in _parts(name)}
        for cluster in sorted(found, key=lambda c: -max((x.score for x in found[c]), default=0)):
            chosen = _choose([x for x in found[cluster] if x.terms not in spent])
            parts = [candidate.text for candidate in chosen or found[cluster][:2]]
            chinese = self._language.startswith("zh") and all(map(is_unspaced, parts))
            name = ("与" if chinese else " & ").join(parts) or FALLBACK
            numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
            names[cluster] = next(name for name in numbered if fold(name) not in used)
            used.add(fold(names[cluster]))
            spent.update(candidate.terms for candidate in chosen)
        return names

    def _candidates(self, cluster: int, posts: Sequence[Document]) -> list[Candidate]:
        """The phrases that could name the cluster, best first."""
        spoken = Counter(language_of(post.text, post.lang, self._language) for post in posts)
        language = max(spoken, key=spoken.__getitem__, default=self._language)
        rows = np.flatnonzero(self._labels == cluster)
        in_titles = concordance(tokenise(self._titles[row], language) for row in rows.tolist())
        titled = {key: frozenset(id(use.tokens) for use in uses) for key, uses in in_titles.items()}
        mentions = self._mentions[rows]
        by_title = self._title_scores(titled, len(rows), language)
        by_body = self._body_scores(mentions)
        keys = [*by_title, *(self._terms[c] for c in strongest(by_body, CANDIDATES).tolist())]
        columns = self._columns
        scores = {
            key: (by_title.get(key, 0), BODY_WORTH * by_body[columns[key]] if key in columns else 0)
            for key in keys
        }
        texts = [(post.text, post.text.lower()) for post in posts]
        found = []
        for key in sorted(scores, key=lambda key: -sum(scores[key]))[:CANDIDATES]:
            uses = in_titles.get(key, [])[:TITLES_READ] * TITLE_USES
            uses += phrases.uses_in(texts, key, self._spellings.get(key) or key, language)
            if not uses:
                continue
            uses = phrases.completed(uses, at_least=TITLE_USES + 1)
            text = grammar.heading(uses, in_titles.get(key, []), language, self._is_written)
            if len(text) <= LONGEST_PART and not self._is_ignored(text, language):
                titles = titled.get(key, frozenset())
                if titles.isdisjoint(id(use.tokens) for use in uses):
                    titles = frozenset()  # they have the word, but not the phrase that it grew into
                worth = grammar.worth(uses, language) * (1 if titles else UNTITLED)
                in_title, in_body = (worth * float(score) for score in scores[key])
                terms = _terms_in(text, self._language)
                having = mentions[:, [columns[key]] if key in columns else []].sum(axis=1)
                found.append(Candidate(text, terms, in_title, in_body, titles, having))
        return sorted(found, key=lambda candidate: -candidate.score)

    def _title_scores(
        self, titled: Mapping[str, frozenset[int]], size: int, language: str
    ) -> dict[str, float]:
        if language not in self._title_counts:
            each = (concordance([tokenise(title, language)]) for title in self._titles)
            self._title_counts[language] = Counter(key for keys in each for key in keys)
        inside = np.array([len(titles) for titles in titled.values()], np.float32)
        outside = np.array([self._title_counts[language][key] for key in titled]) - inside
        # One title names a post and not a category, so the first counts for little.
        scores = distinct((inside - 0.75) / size, outside / max(len(self._titles) - size, 1))
        return dict(zip(titled, scores.tolist(), strict=True))

    def _body_scores(self, members: csr_array) -> Floats:
        size = members.shape[0]
        inside = sparse.column_sums(members, members.data)
        others = max(len(self._labels) - size, 1)
        return distinct(inside / size, (self._all_mentions - inside) / others)

    def _is_ignored(self, text: str, language: str) -> bool:
        terms = _terms_in(text, language)
        return any(
            word in text if is_unspaced(word) else terms & _terms_in(word, language)
            for word in self._ignored
        )


def still_fits(shares: Sequence[float]) -> bool:
    """Whether an automatic name with these `word_shares` describes its posts, in their words."""
    return not shares or (max(shares) >= FITTING_SHARE and min(shares) >= PRESENT_SHARE)


def word_shares(
    name: str, counts: csr_array, columns: Mapping[str, int], language: str
) -> list[float]:
    """For each word of a name, the share of the posts in `counts` that have it."""
    posts = sparse.column_sizes(counts)
    shares = []
    for word in split_words(" ".join(_parts(name))):
        if is_unspaced(word) and len(word) == 1:
            terms = {term for term in columns if word in term}
        elif term := term_of(word, language):
            # In a post that is not in the site's language, the word has another stem.
            terms = {
                term,
                *(fold(word)[:end] for end in range(max(4, len(word) - 3), len(word) + 1)),
            }
        else:
            continue
        shares.append(
            sum(posts[columns[term]] for term in terms if term in columns) / max(counts.shape[0], 1)
        )
    return shares


def _parts(name: str) -> list[str]:
    return name.replace("与", " & ").split(" & ")


def _terms_in(text: str, language: str) -> frozenset[str]:
    return frozenset(token.term for token in tokenise(text.upper(), language) if token.term)


def _choose(candidates: list[Candidate]) -> list[Candidate]:
    if not candidates:
        return []
    first = candidates[0]
    if len(first.text.split()) >= WORDS_ALONE:
        return [first]

    def added(other: Candidate) -> float:
        new_titles = (len(other.titles - first.titles) + 1) / (len(other.titles) + 1)
        # Two words of the same titles are one subject, and the second adds nothing to the name.
        new_posts = np.maximum(other.mentions - first.mentions, 0).sum()
        new_share = float(new_posts / max(other.mentions.sum(), 1))
        in_body = other.body_score * sqrt(new_share * max(1 - first.score, 0))
        return (other.title_score + in_body) * new_titles

    others = [other for other in candidates[1:] if first.terms.isdisjoint(other.terms)]
    others = [other for other in others if other.titles or not first.titles]
    second = max(others, key=added, default=None)
    return [first, second] if second and added(second) >= SECOND_WORD * first.score else [first]
