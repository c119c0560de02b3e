"""From numbered titles to series. The less a title says, the more else must agree."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from heapq import nsmallest
from typing import NamedTuple, Protocol

from blog.analysis.series.numerals import LAST
from blog.analysis.series.titles import Marker, Numbering, key, phrases

# Parts of one name that are this close need no other evidence.
CLOSE_DAYS = {Marker.PART: 365, Marker.DAY: 30}
CLOSE_STEP = {Marker.PART: 3, Marker.DAY: 10}
LONGEST_STEP = 10
# A count that pauses for longer is counting something else, such as versions or sequels.
PAUSE_DAYS = {Marker.COUNT: 180, Marker.BARE: 60}
# Posts called only "Day 1" and "Day 2" belong together by their dates.
DIARY_DAYS = 7
# Of the runs of one name, those nearest in time are tried.
TRIED = 3


class Post(NamedTuple):
    id: int
    day: float
    title: str
    numbering: Numbering | None


class Evidence(Protocol):
    def alike(self, post: Post) -> Collection[int]:
        """The few posts whose words are most like its own."""

    def links(self, post: Post, other: Post) -> bool:
        """Whether either links to the other."""

    def earlier(self, post: Post) -> Iterable[Post]:
        """Posts that it may carry on: those alike, those it links to and those just before it."""


class Run(NamedTuple):
    name: str  # words from its titles, or empty if they share none
    post_ids: list[int]


@dataclass(frozen=True, slots=True)
class _Part:
    post: Post
    said: Numbering

    @property
    def names(self) -> list[str]:
        return [self.said.name, *self.said.before]


_Chain = list[_Part]  # by number


def find(numbered: Iterable[Post], evidence: Evidence) -> list[Run]:
    chains = [[_Part(post, post.numbering)] for post in sorted(numbered) if post.numbering]
    # By the whole name, and then by its last phrase, as in "Soup: Winter cooking, part 2".
    chains = _join_namesakes(chains, lambda said: said.name, evidence)
    chains = _join_namesakes(chains, lambda said: "".join(said.before[-1:]), evidence)
    chains = _find_beginnings(chains, evidence)
    return [
        Run(_name(chain), [part.post.id for part in chain]) for chain in chains if _stands(chain)
    ]


def may_begin(plain: Post, numbered: Iterable[Post], evidence: Evidence) -> bool:
    """Whether this post, which has no number, could be the first part of a run."""
    words = key(plain.title)
    return any(
        plain.id in evidence.alike(post) or (said.name and key(said.name) in words)
        for post in numbered
        if post.day >= plain.day and (said := post.numbering) and said.number in (2, LAST)
    )


def _join_namesakes(
    chains: list[_Chain], name: Callable[[Numbering], str], evidence: Evidence
) -> list[_Chain]:
    """A name may be used again, so each chain goes on the nearest in time that has room for it."""
    families: dict[tuple[Marker, str], list[_Chain]] = defaultdict(list)
    for chain in sorted(chains, key=_start):
        first = chain[0]
        shared = key(name(first.said))
        family = families[first.said.marker, shared]
        earlier = (other for other in family if other[0].said.number < first.said.number)
        for other in nsmallest(TRIED, earlier, key=lambda other: _distance(other, first)):
            if _has_room(other, chain) and _follows(other, first, bool(shared), evidence):
                _merge(other, chain)
                break
        else:
            family.append(chain)
    return [chain for family in families.values() for chain in family]


def _follows(chain: _Chain, part: _Part, named: bool, evidence: Evidence) -> bool:
    previous, marker = _previous(chain, part), part.said.marker
    step, days = _step(previous, part), part.post.day - previous.post.day
    if not named:
        if marker is Marker.DAY:
            return step <= 2 and 0 <= days <= DIARY_DAYS
        return marker is Marker.PART and step <= 1 and days >= 0 and _kin(chain, part, evidence)
    if marker in CLOSE_DAYS:
        close = step <= CLOSE_STEP[marker] and abs(days) <= CLOSE_DAYS[marker]
        return close or (step <= LONGEST_STEP and _kin(chain, part, evidence))
    if not (step <= 2 and 0 <= days <= PAUSE_DAYS[marker]):
        return False
    if marker is Marker.BARE and not (part.said.after and previous.said.after):
        return evidence.links(part.post, previous.post)
    return _kin(chain, part, evidence)


def _find_beginnings(chains: list[_Chain], evidence: Evidence) -> list[_Chain]:
    """Join each chain that starts late to a part that has another title, or no number."""
    chain_of = {part.post.id: chain for chain in chains for part in chain}
    for chain in filter(_starts_late, sorted(chains, key=_start)):
        first, offers = chain[0], []
        for post in evidence.earlier(first.post):
            other = chain_of.get(post.id, [])
            # The 3 of "Python 3" is no number to "Python 3, part 2".
            if not other or (len(other) == 1 and other[0].said.marker is not first.said.marker):
                other = [_as_first(post, first)]
            if post.id == other[-1].post.id and (merit := _merit(other, chain, evidence)):
                offers.append((merit, post.day, post.id, other))
        if offers:
            *_, post_id, other = max(offers)
            chain[:0] = other
            chain_of.get(post_id, []).clear()
            chain_of |= {part.post.id: chain for part in chain}
    return [chain for chain in chains if chain]


def _starts_late(chain: _Chain) -> bool:
    if not chain:  # it has become the beginning of another
        return False
    marker, number = chain[0].said[:2]
    return number >= 2 if marker is Marker.PART else number == 2 and marker is not Marker.BARE


def _as_first(post: Post, second: _Part) -> _Part:
    said = Numbering(second.said.marker, 1, None, phrases(post.title), (), post.title)
    return _Part(post._replace(numbering=None), said)


def _merit(beginning: _Chain, rest: _Chain, evidence: Evidence) -> int:
    """How surely `rest` carries on from `beginning`.

    3: by its very name. 2: by an echo of it. 1: by a link and likeness alone. 0: it does not.
    """
    last, first = beginning[-1], rest[0]
    days, is_part = first.post.day - last.post.day, first.said.marker is Marker.PART
    if last.said.marker is not first.said.marker or not _has_room(beginning, rest):
        return 0
    if not 0 < _step(last, first) <= 1:
        return 0
    name = key(first.said.name)
    if name and name in map(key, [last.said.name, *last.said.before[:1]]):
        if is_part and days <= CLOSE_DAYS[Marker.PART]:
            return 3
        is_timely = is_part or days <= PAUSE_DAYS[Marker.COUNT]
        return 3 * (is_timely and _kin(beginning, first, evidence))
    if days > CLOSE_DAYS.get(first.said.marker, 0):
        return 0
    is_echoed = _echoes(first, last) or bool(last.post.numbering and _echoes(last, first))
    if last.post.numbering and is_echoed and not first.said.may_be_rating:
        return 2 * _kin(beginning, first, evidence)
    if is_part and (last.post.numbering or is_echoed or not first.said.before):
        is_alike = last.post.id in evidence.alike(first.post)
        return int(is_alike and evidence.links(first.post, last.post))
    return 0


def _echoes(part: _Part, other: _Part) -> bool:
    """Whether the other's title has this one's first phrase."""
    phrase = key(part.said.before[0] if part.said.before else part.said.name)
    return bool(phrase) and phrase in key(other.post.title)


def _stands(chain: _Chain) -> bool:
    first = chain[0].said
    if first.marker in PAUSE_DAYS and first.number > 1:
        return False
    is_slight = first.marker is Marker.BARE or (first.marker is Marker.DAY and not _name(chain))
    return len(chain) >= (3 if is_slight else 2)


def _name(chain: _Chain) -> str:
    """The phrase that most of the titles have, and the longest of those."""
    titles = [key(part.post.title) for part in chain]
    offered = dict.fromkeys(name for part in chain[:5] for name in part.names if name)
    uses = {name: sum(key(name) in title for title in titles) for name in offered}
    shared = (name for name in offered if uses[name] > max(1, len(chain) / 2))
    return max(shared, key=lambda name: (uses[name], len(name)), default="")


def _kin(chain: _Chain, part: _Part, evidence: Evidence) -> bool:
    alike = evidence.alike(part.post)
    return any(other.post.id in alike for other in chain) or evidence.links(
        part.post, _previous(chain, part).post
    )


def _has_room(chain: _Chain, more: _Chain) -> bool:
    numbers = {part.said.number for part in more}
    totals = {part.said.total for part in (chain[-1], more[0])} - {None}
    return len(totals) < 2 and not any(part.said.number in numbers for part in chain)


def _merge(chain: _Chain, more: _Chain) -> None:
    chain[:] = sorted(chain + more, key=lambda part: part.said.number)


def _previous(chain: _Chain, part: _Part) -> _Part:
    return next(other for other in reversed(chain) if other.said.number < part.said.number)


def _distance(chain: _Chain, part: _Part) -> tuple[bool, float]:
    days = part.post.day - _previous(chain, part).post.day
    return days < 0, abs(days)


def _step(previous: _Part, part: _Part) -> float:
    return 1 if part.said.number == LAST else part.said.number - previous.said.number


def _start(chain: _Chain) -> tuple[float, float]:
    return chain[0].said.number, chain[0].post.day
