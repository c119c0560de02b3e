"""Printing: data to standard output, messages and progress to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

Progress = Callable[[str, float], None]

# A title could otherwise move the cursor, recolour the screen or turn the line around.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(message: str) -> None:
    click.echo(inert(message), err=True)


def show(data: str) -> None:
    click.echo(inert(data))


def show_json(value: object) -> None:
    """One line, in ASCII, so that no character in it can break the line or reach the terminal."""
    sys.stdout.write(json.dumps(value) + "\n")


def show_table(rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        show("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A function to call with the step and the fraction done. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda step, done: None
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(
            task, description=markup.escape(inert(step)), completed=done
        )
