"""Which of the categories that a post came with was really its author's choice."""

from collections import Counter
from collections.abc import Sequence

from blog.content.text import name_key
from blog.exchange.importing.plan import Slot
from blog.exchange.record import Entry, Source

# What blog engines call the category of a post that was given none, in their main languages.
UNCATEGORISED = {
    "uncategorized", "uncategorised", "unfiled", "non classé", "sin categoría", "sem categoria",
    "senza categoria", "unkategorisiert", "nicht kategorisiert", "allgemein", "geen categorie",
    "niet gecategoriseerd", "okategoriserade", "ukategorisert", "ikke kategoriseret",
    "bez kategorii", "nezařazené", "без рубрики", "без категорії", "未分类", "未分類", "미분류",
    "غير مصنف", "tak berkategori",
}  # fmt: skip
# A category on this share of the posts tells them apart no better than none would.
NEARLY_EVERY = 0.9
# A handful of posts may well be on one subject.
FEWEST_TO_JUDGE = 5


class CategoryChooser:
    def __init__(self, slots: Sequence[Slot], source: Source, as_tags: bool) -> None:
        self._source = source
        self._as_tags = as_tags
        named = [set(map(name_key, slot.categories)) for slot in slots if slot.kind == "post"]
        counts = Counter(key for keys in named for key in keys)
        judged = source.has_default_category and len(named) >= FEWEST_TO_JUDGE
        self._everywhere = {
            key for key, count in counts.items() if judged and count >= NEARLY_EVERY * len(named)
        }

    def file(self, entry: Entry) -> None:
        """Leave the entry with one category at most. The others become tags."""
        report = self._source.report
        kept: list[str] = []
        tags: list[str] = []
        is_meant = self._source.exact or entry.placed_by == "seed"
        for name in {name_key(name): name for name in entry.categories if name}.values():
            if name_key(name) in UNCATEGORISED and not is_meant:
                report.changed(f"“{name}” is no category of yours, so it was left off")
            elif self._as_tags or entry.kind == "page":
                tags += [name] if entry.placed_by != "engine" else []
            elif name_key(name) in self._everywhere and not is_meant:
                report.changed(f"“{name}” is on nearly every post, so it became a tag")
                tags.append(name)
            elif kept:
                tags.append(name)
            else:
                kept.append(name)
        if kept and tags:
            report.changed("A post has one category, so further ones became tags", entry.label)
        entry.tags = entry.tags + tags
        if entry.categories and not kept:
            entry.placed_by = "engine"
        entry.categories = kept
