"""Naming a category as an editor would: one or two nouns that its posts have and others lack."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from blog.analysis import phrases, sparse
from blog.analysis.counts import TITLE_WEIGHT, Document
from blog.analysis.languages import language_of, term_of
from blog.analysis.partition import TINY, Floats, Indices
from blog.analysis.phrases import PARTICLES, Token, Use, is_unspaced
from blog.analysis.summary import strongest
from blog.analysis.words import fold, split_words

# Terms looked at closely, from the titles and from the bodies.
CANDIDATES = 10
# A word in the title says what a post is about; the same word in its body says so less surely.
BODY_WORTH = 0.8
# A second word is added when it is worth this share of the first, on the posts the first misses.
SECOND_WORD = 0.4
# A word used as a noun this often is one. Verbs and adjectives keep a part of their score.
NOUN_SHARE = 0.45
NOT_A_NOUN = 0.25
# A noun that is plural this often is a count noun, and a heading takes its plural.
PLURAL_SHARE = 0.2
# A name still fits while one of its words is in the first share of the posts, and all in the second.
FITTING_SHARE = 0.25
PRESENT_SHARE = 0.05
FALLBACK = "Notes"


@dataclass(frozen=True)
class Candidate:
    text: str
    terms: frozenset[str]
    title_score: float
    body_score: float
    titles: frozenset[int]  # the titles that have it

    @property
    def score(self) -> float:
        return self.title_score + self.body_score


@dataclass(frozen=True)
class Namer:
    """`counts` is (posts, terms). `titles` is a fair sample of the blog's titles, by row."""

    counts: csr_array
    terms: Sequence[str]
    labels: Indices
    titles: Mapping[int, str]
    language: str
    ignored: Sequence[str] = ()

    def name(
        self, samples: Mapping[int, Sequence[Document]], taken: Iterable[str]
    ) -> dict[int, str]:
        """A name for each cluster, unlike any other, from some of its typical posts."""
        found = {cluster: self._candidates(cluster, posts) for cluster, posts in samples.items()}
        used, names = {fold(name) for name in taken}, {}
        parts = {fold(part) for name in used for part in name_parts(name)}
        for cluster in sorted(found, key=lambda c: -max((x.score for x in found[c]), default=0)):
            chosen = _choose([x for x in found[cluster] if fold(x.text) not in parts])
            name = self._joined([candidate.text for candidate in chosen or found[cluster][:3]])
            numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
            names[cluster] = next(name for name in numbered if fold(name) not in used)
            used.add(fold(names[cluster]))
            parts.update(fold(candidate.text) for candidate in chosen)
        return names

    def _joined(self, parts: Sequence[str]) -> str:
        chinese = self.language.startswith("zh") and all(map(is_unspaced, parts))
        return ("与" if chinese else " & ").join(parts) or FALLBACK

    def _candidates(self, cluster: int, posts: Sequence[Document]) -> list[Candidate]:
        """The phrases that could name the cluster, best first."""
        spoken = Counter(language_of(post.text, post.lang, self.language) for post in posts)
        language = max(spoken, key=spoken.__getitem__, default=self.language)
        term = _term_finder(language)
        rows = [row for row in self.titles if self.labels[row] == cluster]
        titles = [phrases.tokenise(self.titles[row], term) for row in rows]
        in_titles = phrases.concordance(titles)
        in_texts = phrases.concordance(phrases.tokenise(post.text, term) for post in posts)
        everywhere = self._title_counts(language)
        title_scores = {}
        for key, uses in in_titles.items():
            inside = len({id(use.tokens) for use in uses})
            outside = (everywhere[key] - inside) / max(len(self.titles) - len(rows), 1)
            # One title is the name of a post, not of a category.
            title_scores[key] = float(_distinct((inside - 0.5) / len(rows), outside))
        body = self._body_scores(cluster)
        keys = sorted(title_scores, key=lambda key: -title_scores[key])[:CANDIDATES]
        keys += [self.terms[column] for column in strongest(body, CANDIDATES)]
        found = []
        for key in dict.fromkeys(keys):
            titled, written = in_titles.get(key, []), in_texts.get(key, [])
            if not (titled or written):
                continue
            uses = phrases.completed(titled * 3 + written if len(titled) < 3 else titled, _joins)
            text, worth = _heading(uses, titled, written, language)
            terms = frozenset(token.term for token in uses[0].own if token.term)
            if not self._is_ignored(text, terms, term):
                in_body = float(body[self._columns[key]]) if key in self._columns else 0
                scores = worth * title_scores.get(key, 0), worth * BODY_WORTH * in_body
                having = frozenset(id(use.tokens) for use in titled)
                found.append(Candidate(text, terms, *scores, having))
        return sorted(found, key=lambda candidate: -candidate.score)

    def _body_scores(self, cluster: int) -> Floats:
        inside = self.labels == cluster
        within = _presence(self.counts[np.flatnonzero(inside)])
        outside = (self._presence - within) / max(np.count_nonzero(~inside), 1)
        return _distinct(within / max(np.count_nonzero(inside), 1), outside)

    def _is_ignored(self, text: str, terms: frozenset[str], term: "TermFinder") -> bool:
        return any(
            word in text if is_unspaced(word) else term(word) in terms for word in self.ignored
        )

    def _title_counts(self, language: str) -> Counter[str]:
        if language not in self._counted:
            term = _term_finder(language)
            self._counted[language] = Counter(
                key
                for title in self.titles.values()
                for key in phrases.concordance([phrases.tokenise(title, term)])
            )
        return self._counted[language]

    @cached_property
    def _counted(self) -> dict[str, Counter[str]]:
        return {}

    @cached_property
    def _presence(self) -> Floats:
        return _presence(self.counts)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}


def name_parts(name: str) -> list[str]:
    return name.replace("与", " & ").split(" & ")


def still_fits(name: str, counts: csr_array, columns: Mapping[str, int], language: str) -> bool:
    """Whether an automatic name describes the posts with these `counts`, and uses only their words."""
    posts = sparse.column_sizes(counts)
    shares = []
    for word in split_words(" ".join(name_parts(name))):
        if is_unspaced(word) and len(word) == 1:
            terms = [term for term in columns if word in term]
        elif term := term_of(word, language):
            # A post in another language than the site's has another stem for the word.
            terms = [
                term,
                *(fold(word)[:end] for end in range(max(4, len(word) - 3), len(word) + 1)),
            ]
        else:
            continue
        found = sum(posts[columns[term]] for term in set(terms) if term in columns)
        shares.append(found / counts.shape[0])
    return not shares or (max(shares) >= FITTING_SHARE and min(shares) >= PRESENT_SHARE)


TermFinder = Callable[[str], str | None]


def _term_finder(language: str) -> TermFinder:
    @cache
    def term(word: str) -> str | None:
        if is_unspaced(word):
            return None if word in PARTICLES else word
        return term_of(word, language)

    return term


def _joins(token: Token) -> bool:
    return bool(token.term) or token.word.isdigit() or token.word.lower() == "of"


def _presence(counts: csr_array) -> Floats:
    """(terms,) the posts that have each, a passing mention counting for less than a title."""
    strength = np.minimum(np.log1p(counts.data) / np.log1p(np.float32(TITLE_WEIGHT)), 1)
    return sparse.column_sums(counts, strength)


def _distinct(inside: "Floats | float", outside: "Floats | float") -> Floats:
    """A term's rate in a cluster, discounted to nothing as its rate elsewhere comes level."""
    return np.asarray(inside * np.maximum(1 - outside / (inside + TINY), 0) ** 2, np.float32)


def _choose(candidates: list[Candidate]) -> list[Candidate]:
    if not candidates:
        return []
    first = candidates[0]

    def added(other: Candidate) -> float:
        new_titles = len(other.titles - first.titles) / max(len(other.titles), 1)
        return other.title_score * new_titles + other.body_score * max(1 - first.score, 0)

    others = [other for other in candidates if first.terms.isdisjoint(other.terms)]
    second = max(others, key=added, default=None)
    return [first, second] if second and added(second) >= SECOND_WORD * first.score else [first]


def _heading(
    uses: list[Use], titled: list[Use], written: list[Use], language: str
) -> tuple[str, float]:
    """The phrase as a heading, and how well it serves as one, from 0 to 1."""
    alone = len(uses[0].own) == 1
    forms = phrases.spellings(written if alone and written else uses)
    text = forms.most_common(1)[0][0]
    if language != "en":
        return _capitalised(text), 1
    ends_titles = sum(use.end == len(use.tokens) for use in titled) > max(2, len(titled) / 2)
    plurals = {text + "s", text + "es", text[:-1] + "ies"} & forms.keys()
    if plural := max(sorted(plurals), key=forms.__getitem__, default=None):
        text = plural if ends_titles or forms[plural] >= PLURAL_SHARE * forms.total() else text
    share = phrases.noun_share(written or titled) if alone else 1
    heading = " ".join(word if word == "of" else _capitalised(word) for word in text.split(" "))
    return heading, NOT_A_NOUN + (1 - NOT_A_NOUN) * min(1, share / NOUN_SHARE)


def _capitalised(word: str) -> str:
    """With a first capital, unless it has capitals of its own, as macOS has."""
    return word[0].upper() + word[1:] if word.islower() else word
