"""The files of one site, and the settings that are kept in them."""

import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from blog.errors import Invalid
from blog.exchange.decoding import read_text
from blog.exchange.readers.static_site import front_matter
from blog.exchange.record import Source

Values = dict[str, Any]
TOP = PurePosixPath()


class Unreadable(Invalid):
    """A file of settings cannot be read, so nothing tells what it kept from readers."""

    def __init__(self, name: object) -> None:
        super().__init__(f"The settings in {name} cannot be read")


@dataclass(frozen=True, slots=True)
class Tree:
    """`files` are relative to `root`, and leave out hidden ones."""

    root: Path
    files: list[PurePosixPath]
    source: Source

    def existing(self, *names: str) -> list[str]:
        """Those of `names` that are files here. Settings may name any path, so none leads out."""
        paths = ((name, self.root / name) for name in names if "\0" not in name and len(name) < 255)
        return [
            name
            for name, path in paths
            if path.is_file() and path.resolve().is_relative_to(self.root.resolve())
        ]

    def has_folder(self, name: str) -> bool:
        return (self.root / name).is_dir()

    @property
    def is_vault(self) -> bool:
        """Whether the files are edited in Obsidian, so that `%%` marks a remark in them."""
        return self.has_folder(".obsidian")

    def text(self, file: str | PurePosixPath) -> str:
        """The file's text, or nothing if there is no such file."""
        try:
            if not self.existing(str(file)):
                return ""
            return read_text(self.root / file, self.source.report, str(file))
        except (Invalid, OSError):
            raise Unreadable(file) from None

    def values(self, file: str | PurePosixPath) -> Any:
        """What a TOML, JSON or YAML file holds."""
        text, suffix = self.text(file), PurePosixPath(file).suffix
        parse = {".toml": tomllib.loads, ".json": json.loads}.get(suffix, front_matter.load_yaml)
        try:
            return (text.strip() and parse(text)) or {}
        except (yaml.YAMLError, ValueError, RecursionError):
            raise Unreadable(file) from None

    def table(self, file: str | PurePosixPath) -> Values:
        if not isinstance(values := self.values(file), dict):
            raise Unreadable(file)
        return values

    def header(self, file: str | PurePosixPath) -> Values:
        """The front matter of a file that sets rules for others."""
        try:
            return front_matter.split(self.text(file))[0]
        except Invalid:
            raise Unreadable(file) from None


def place(path: object) -> PurePosixPath:
    """A path from the settings, such as `./src/`, relative to the site's folder."""
    return PurePosixPath(str(path).replace("\\", "/").lstrip("/"))


def within(file: PurePosixPath, folder: PurePosixPath) -> PurePosixPath | None:
    """The file's path from `folder`, or None if it is not in there."""
    depth = len(folder.parts)
    return PurePosixPath(*file.parts[depth:]) if file.parts[:depth] == folder.parts else None


def merged(layers: Iterable[Values]) -> Values:
    """Later layers win, key by key in tables too. Keys lose their letter case."""
    result: Values = {}
    for layer in layers:
        for name, value in layer.items():
            key = str(name).lower()
            both = isinstance(value, dict) and isinstance(result.get(key), dict)
            result[key] = merged([result[key], value]) if both else value
    return result
