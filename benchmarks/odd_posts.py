"""Fuzzes the renderer for time and for crashes: a few pieces of markup, repeated many times.

usage: python -m benchmarks.odd_posts [TRIES [CHARACTERS [SEED]]]
"""

import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from blog.errors import TooLarge
from blog.markup.render import Format, render

PIECES = [
    *"><*_`~$[]()!#|-+=:@&\\\"'{}^/ \n\t.a1,字",
    *("\n\n", "> ", "- ", "1. ", "**", "```", "$$", "[^a]", "[^a]: ", "[a]: ", "](", "- [ ] "),
    *("<a ", "<a href=", "</a>", "<b>", "<p>", "<p ", "<div>", "<pre>", "</pre>", "<code>", "<li>"),
    *("<h1>", "</h1>", "<img ", "<img src=a>", "<iframe ", "<input ", "<input>", "<table>", "<td>"),
    *("<!--", "-->", "<svg>", "<math>", "<select>", " id=a", " style=", " hidden", "text-align"),
    *("&#", "&amp;", "http://", "www.", "a@b.c", "|-|\n", "\\frac", ";base64,", "{#"),
    *("<style>", "<b style=font-style:italic>", "见https://a", "。"),
]
LANGUAGES = ["c", "cpp", "java", "js", "python", "ruby", "perl", "bash", "html", "sql", "md", "go"]
SHOWN = 15


def odd_posts(rng: random.Random, size: int) -> Iterator[tuple[str, str, Format]]:
    """Without end: how a post was made, its source and its format."""
    while True:
        head, unit, tail = ("".join(rng.choices(PIECES, k=rng.randint(n, 3))) for n in (0, 1, 0))
        format: Format = rng.choice(["markdown", "markdown", "html"])
        if format == "markdown" and rng.random() < 0.1:
            head, repeats = f"```{rng.choice(LANGUAGES)}\n{head}", min(size, 20_000) // len(unit)
        else:
            repeats = size // len(unit)
        yield (
            f"{format}: {head!r} + {unit!r} * {repeats} + {tail!r}",
            head + unit * repeats + tail,
            format,
        )


def main(tries: int = 2000, size: int = 50_000, seed: int = 0) -> None:
    timed = []
    for recipe, source, format in islice(odd_posts(random.Random(seed), size), tries):
        started = time.process_time()
        try:
            with suppress(TooLarge):
                render(source, format)
        except Exception as error:
            print(f"crash  {recipe}: {error!r}")
        timed.append((time.process_time() - started, recipe))
    for seconds, recipe in sorted(timed, reverse=True)[:SHOWN]:
        print(f"{seconds:5.2f} s  {recipe}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
