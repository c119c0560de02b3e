"""The tests in Liquid's and Nunjucks's conditions. Each is true, false, or None for not known."""

import operator
import re
from collections.abc import Callable
from typing import Any

# What these were on the site that readers saw.
BUILD = {"jekyll.environment": "production", "eleventy.env.runMode": "build"}
CONSTANTS = {"true": True, "false": False, "nil": False, "null": False, "none": False}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("==", "==="), operator.eq),
    **dict.fromkeys(("!=", "!=="), operator.ne),
    "<": lambda left, right: float(left) < float(right),
    ">": lambda left, right: float(left) > float(right),
    "<=": lambda left, right: float(left) <= float(right),
    ">=": lambda left, right: float(left) >= float(right),
    "contains": lambda left, right: left is not False and right in left,
}

Lookup = Callable[[str], Any]
"""The value of a variable, or None if it is not known."""

_COMPARISON = re.compile(r"(.+?)([=!]==?|[<>]=?|\bcontains\b)(.+)", re.DOTALL)


class Scope:
    """A page's variables, and those that its text has assigned so far."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self.assigned: dict[str, Any] = {}

    def truth(self, test: str) -> bool | None:
        # Liquid has no precedence: it reads from the right.
        *terms, last = re.split(r"\s+(and|or)\s+", test)
        result = self._term(last)
        for term, joint in reversed(list(zip(terms[::2], terms[1::2], strict=True))):
            left = self._term(term)
            result = both(left, result) if joint == "and" else either(left, result)
        return result

    def _term(self, test: str) -> bool | None:
        bare = test.removeprefix("not ")
        if compared := _COMPARISON.fullmatch(bare):
            result = _compare(self.value(compared[1]), compared[2], self.value(compared[3]))
        else:
            value = self.value(bare)
            result = None if value in (None, "0", "") else value is not False  # the two disagree
        return result if bare == test else negated(result)

    def value(self, expression: str) -> Any:
        word = expression.strip()
        if literal := re.fullmatch(r"""(["'])([^"']*)\1|(\d+)""", word):
            return literal[3] or literal[2]
        for known in (CONSTANTS, BUILD, self.assigned):
            if word in known:
                return known[word]
        value = self._lookup(word) if re.fullmatch(r"[\w.-]+", word) else None
        if isinstance(value, str):  # YAML's scalars arrive as text
            return {"no": False, "off": False, **CONSTANTS}.get(value.lower(), value)
        return str(value) if type(value) is int else value


def _compare(left: Any, relation: str, right: Any) -> bool | None:
    try:
        return None if left is None or right is None else COMPARISONS[relation](left, right)
    except (TypeError, ValueError):
        return None


def negated(value: bool | None) -> bool | None:
    return None if value is None else not value


def both(one: bool | None, other: bool | None) -> bool | None:
    return False if one is False or other is False else one and other


def either(one: bool | None, other: bool | None) -> bool | None:
    return negated(both(negated(one), negated(other)))
