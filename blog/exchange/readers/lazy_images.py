"""Images and frames whose real address a script on the old site would have filled in."""

import re

_HELD_BACK = re.compile(
    r"\sdata-(?:(?:lazy|lazyload|orig|original|cf|ez|pagespeed-lazy)?-?(srcset|src)"
    r"""|original|lazy|lazyload|echo|layzr)\s*=\s*("[^"]*[./][^"]*"|'[^']*[./][^']*')"""
)
_STAND_IN = re.compile(r"""\s(src|srcset)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")
# The copy for browsers without scripts would show the picture twice.
_ELEMENT = re.compile(
    r"""(<(?:img|source|iframe))(\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>)"""
    r"(?:\s*<noscript>\s*<img\b[^<>]*>\s*</noscript>)?"
)


def load(html: str) -> str:
    return _ELEMENT.sub(_loaded, html) if _HELD_BACK.search(html) else html


def _loaded(found: re.Match[str]) -> str:
    real = {name or "src": value for name, value in _HELD_BACK.findall(found[2])}
    if not real:
        return found[0]
    replaced = {"srcset", *real}
    rest = _STAND_IN.sub(lambda old: "" if old[1] in replaced else old[0], found[2])
    given = "".join(f" {name}={value}" for name, value in real.items())
    return found[1] + given + _HELD_BACK.sub("", rest)
