"""One <item> of a WordPress export: a post, a page, an attachment or a plugin's record."""

from pathlib import Path
from typing import NamedTuple

from blog.exchange.readers.fields import plain
from blog.exchange.readers.xmlstream import Element, text_of, texts


class Label(NamedTuple):
    """A category, a tag or a plugin's like of them, as a post names it."""

    taxonomy: str
    slug: str
    name: str


class Item:
    def __init__(self, element: Element, path: Path) -> None:
        self.element = element
        self.where = f"{path.name}, line {element.sourceline}"
        self._texts = texts(element)
        self.kind = self["post_type"].lower() or "post"
        self.body = self.excerpt = ""
        for child in element.iterchildren("{*}encoded"):
            if "excerpt" in child.tag.lower():
                self.excerpt = text_of(child)
            else:
                self.body = text_of(child)
        self.fields = fields_of(element, "postmeta")
        self.labels = [
            Label(each.get("domain", "category").lower(), each.get("nicename", ""), name)
            for each in element.iterchildren("category")
            if (name := plain(each.text or ""))
        ]

    def __getitem__(self, name: str) -> str:
        return self._texts.get(name, "")

    def custom_fields(self) -> list[str]:
        """The post's custom fields, without WordPress's own, which begin with an underscore."""
        return [
            name for name, value in self.fields if value and name[:1] != "_" and name != "footnotes"
        ]

    def meta(self, *keys: str) -> list[str]:
        return [value for name, value in self.fields if name in keys and value]

    def first(self, key: str) -> str:
        return next(iter(self.meta(key)), "")


def fields_of(element: Element, tag: str) -> list[tuple[str, str]]:
    pairs = map(texts, element.iterchildren(f"{{*}}{tag}"))
    return [
        (pair["meta_key"], pair.get("meta_value", "")) for pair in pairs if pair.get("meta_key")
    ]
