"""A form saves only what was changed in it, so a stale tab undoes nothing that another saved.

It carries a mark of each field as it was loaded, in a hidden field named `loaded`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import shorten
from urllib.parse import parse_qsl, urlencode

from blog.content import text
from blog.errors import Stale
from blog.web.theme import fingerprint
from blog.web.visit import Visit


@dataclass(frozen=True, slots=True)
class Fields:
    """A form's fields as they are stored, beside what the visit sent for them, if anything."""

    visit: Visit
    stored: Mapping[str, str]

    @property
    def loaded(self) -> str:
        return urlencode(marks(self.stored))

    @property
    def typed(self) -> dict[str, str]:
        """What the form shows: the stored values, with the author's changes on top."""
        return {**self.stored, **self._changed()}

    def to_save(self) -> dict[str, str]:
        """The author's changes, or Stale if one would replace a change made somewhere else."""
        changed, loaded = self._changed(), self._sent_marks()
        for name in overlap(changed, loaded, marks(self.stored)):
            raise Stale(
                f"The {text.spoken(name)} was changed somewhere else after you opened this page,"
                f" to “{shorten(self.stored[name], 200)}”. Save again to put yours in its place."
            )
        return changed

    def _changed(self) -> dict[str, str]:
        sent = {name: self.visit.field(name) for name in self.stored if name in self.visit.form}
        loaded = self._sent_marks()
        return {name: value for name, value in sent.items() if mark(value) != loaded[name]}

    def _sent_marks(self) -> dict[str, str]:
        return marks(self.stored) | dict(parse_qsl(self.visit.field("loaded")))


def overlap(
    changed: Mapping[str, str], loaded: Mapping[str, str], current: Mapping[str, str]
) -> list[str]:
    """The changed fields that have been given some other value since they were loaded."""
    return [
        name
        for name, value in changed.items()
        if current.get(name) not in (loaded.get(name), mark(value))
    ]


def marks(values: Mapping[str, str]) -> dict[str, str]:
    return {name: mark(value) for name, value in values.items()}


def mark(value: str) -> str:
    return fingerprint(as_typed(value).encode(errors="replace"))


def as_typed(value: str) -> str:
    """Normalise line ends and NULs as a browser does in a form field."""
    return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
