"""The report of an import or an export. It is plain data, so a job can store it as JSON."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

from blog.errors import Invalid

# Enough to find what a note is about, while the report of a huge blog stays small.
NAMES_KEPT = 1000
NAME_LENGTH = 300
REASONS_IN_HEADLINE = 4

NOUNS = {
    "post": "posts",
    "page": "pages",
    "changed text": "changed texts",
    "comment": "comments",
    "category": "categories",
    "media file": "media files",
}
HEADINGS = {
    "bad": "Files that could not be read",
    "exposed": "Public here, but not on the old blog",
    "withheld": "Not public",
    "changed": "Changed",
    "skipped": "Skipped",
    "hidden": "Kept in the source, but hidden from readers",
    "media": "Images and files that did not come along",
    "links": "Links to check",
    "sitemap": "Addresses in the sitemap that lead nowhere",
}


class Total(NamedTuple):
    number: int
    noun: str
    detail: str


@dataclass(slots=True)
class Note:
    """One thing that happened, how many times, and to what."""

    section: str
    message: str
    count: int = 0
    names: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Report:
    format: str = ""
    dry_run: bool = False
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each noun (post, page, comment, ...), how many came in with each status."""
    already_here: int = 0
    notes: dict[str, Note] = field(default_factory=dict)
    _seen: set[tuple[str, str]] = field(default_factory=set)

    def count(self, noun: str, status: str = "", number: int = 1) -> None:
        if number:
            statuses = self.counts.setdefault(noun, {})
            statuses[status] = statuses.get(status, 0) + number

    def total(self, noun: str) -> int:
        return sum(self.counts.get(noun, {}).values())

    def note(self, section: str, message: str, name: str = "") -> None:
        note = self.notes.setdefault(f"{section}: {message}", Note(section, message))
        note.count += 1
        if name and len(note.names) < NAMES_KEPT:
            note.names.append(_printable(name[:NAME_LENGTH]))

    def once(self, section: str, message: str, name: str, place: str = "") -> None:
        """Note `name` the first time only, however many posts it turns up in."""
        if (message, name) not in self._seen:
            self._seen.add((message, name))
            self.note(section, message, f"{name} in {place}" if place else name)

    def changed(self, message: str, name: str = "") -> None:
        self.note("changed", message, name)

    def withheld(self, reason: str, name: str) -> None:
        """Say why a post comes in as private or as a draft."""
        self.note("withheld", reason, name)

    def skipped(self, message: str, name: str = "") -> None:
        self.note("skipped", message, name)

    def bad_file(self, name: str, problem: str) -> None:
        self.note(
            "bad", "Mend these and import again", f"{name}: {problem.removeprefix(name + ': ')}"
        )

    def names(self, section: str) -> list[str]:
        return [
            name for note in self.notes.values() if note.section == section for name in note.names
        ]

    def totals(self) -> Iterator[Total]:
        for noun, plural in NOUNS.items():
            if number := self.total(noun):
                ranked = sorted(self.counts[noun].items(), key=lambda pair: -pair[1])
                statuses = [f"{count:,} {status}" for status, count in ranked if status]
                is_plain = ranked[0] in (("published", number), ("approved", number))
                yield Total(
                    number, noun if number == 1 else plural, "" if is_plain else ", ".join(statuses)
                )

    def summary(self) -> str:
        """Such as "58 posts (56 published, 2 draft), 1 page"."""
        return ", ".join(
            f"{number:,} {noun}" + (f" ({detail})" if detail else "")
            for number, noun, detail in self.totals()
        )

    @property
    def public(self) -> int:
        return sum(self.counts.get(noun, {}).get("published", 0) for noun in ("post", "page"))

    @property
    def not_public(self) -> int:
        return self.total("post") + self.total("page") - self.public

    def reasons(self) -> list[Note]:
        """Why posts and pages are not public, the commonest first."""
        withheld = (note for note in self.notes.values() if note.section == "withheld")
        return sorted(withheld, key=lambda note: -note.count)

    def headline(self) -> str:
        """What came in, how much of it is public, and why the rest is not."""
        verb = "Would import" if self.dry_run else "Imported"
        line = f"{verb} from {self.format}: {self.summary() or 'nothing new'}."
        if not (self.public or self.not_public):
            return line
        kinds: Counter[str] = Counter()
        for note in self.reasons():
            kinds[note.message.partition(", going by ")[0]] += note.count  # the evidence is below
        why = [f"{_printable(kind)}: {count:,}" for kind, count in kinds.most_common()]
        if len(why) > REASONS_IN_HEADLINE:
            why[REASONS_IN_HEADLINE:] = ["and more below"]
        line += f" Public: {self.public:,}. Not public: {self.not_public:,}"
        return line + (f" ({'; '.join(why)})." if why else ".")

    def sections(self) -> Iterator[tuple[str, list[Note]]]:
        for section, heading in HEADINGS.items():
            if notes := [note for note in self.notes.values() if note.section == section]:
                yield heading, notes

    def lines(self, names_shown: int) -> Iterator[str]:
        """The report for a terminal."""
        yield self.headline()
        if self.already_here:
            yield f"Already here, with their texts left as they are: {self.already_here:,}."
        for heading, notes in self.sections():
            yield f"\n{heading}"
            for note in notes:
                yield f"  {_printable(note.message)} ({note.count:,})"
                shown = note.names[:names_shown]
                yield from (f"      {name}" for name in shown)
                if shown and note.count > len(shown):
                    yield f"      and {note.count - len(shown):,} more"

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "_seen"}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        notes = {key: Note(**note) for key, note in data["notes"].items()}
        return cls(**{**data, "notes": notes})


@contextmanager
def located(where: str) -> Iterator[None]:
    """Prefix any refusal raised inside with its place in the source."""
    try:
        yield
    except Invalid as error:
        raise Invalid(f"{where}: {str(error).removeprefix(where + ': ')}") from None


def _printable(text: str) -> str:
    """Drop control characters, so that a name from an import cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " for char in text)
