"""How often a broken link's suggestion is right: python -m benchmarks.links BLOG.jsonl...

Posts' addresses are broken by known means. Where another post links to one, that link's words go
with it. Then each post is asked for with itself withdrawn, where any suggestion is a wrong one.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import select

from blog.content.links import broken, clues, guesses
from blog.content.posts import selection, writing
from blog.content.posts.reading import Post
from blog.content.urls import slugify
from blog.exchange.importing.importer import import_path
from blog.store.database import Database
from blog.store.link_tables import links
from blog.web.offline import probing

SAMPLE = 150
RANDOM = random.Random(0)


def slip(slug: str) -> str:
    """One letter dropped, doubled, replaced or swapped with the next."""
    i = RANDOM.choice([i for i, letter in enumerate(slug) if letter.isalpha()] or [0])
    start, letter, after, rest = slug[:i], slug[i], slug[i + 1 : i + 2], slug[i + 2 :]
    typed = (after, 2 * letter + after, "e" + after, after + letter)
    return start + RANDOM.choice(typed) + rest


def without_a_word(slug: str) -> str:
    words = slug.split("-")
    if len(words) > 2:
        words.pop(RANDOM.randrange(len(words)))
    return "-".join(words)


MEANS: dict[str, Callable[[Post], str]] = {
    "dated folder": lambda post: f"/{post.published_at:%Y/%m}/{post.slug}/",
    "other folder": lambda post: f"/blog/{post.slug}.html",
    "capitals and punctuation": lambda post: f"/posts/{post.slug.title().replace('-', '_')}).",
    "slug from the title": lambda post: f"/posts/{slugify(post.title)}",
    "one slip": lambda post: f"/posts/{slip(post.slug)}",
    "cut short": lambda post: f"/posts/{post.slug[: len(post.slug) * 7 // 10]}",
    "a word lost": lambda post: f"/posts/{without_a_word(post.slug)}",
}


def measure(db: Database, counts: dict[str, Counter[str]]) -> None:
    def ask(means: str, post: Post, path: str) -> None:
        if not site.leads_somewhere(quote(path)):
            guess = guesses.best(conn, site, clues.read(quote(path), "", words.get(post.path, "")))
            counts[means]["broken"] += 1
            if guess:
                verdict = "right" if guess.path == post.path else "wrong"
                counts[means].update([verdict, *[f"sure and {verdict}"] * guess.sure])

    with probing(db) as (conn, site):
        posts = selection.newest(conn, selection.Selection(), -1)
        words = dict(conn.execute(select(links.c.request, links.c.words)).all())
        words |= {k.guess.path: k.words for k in broken.find(conn, site) if k.guess and k.sure}
        sample = RANDOM.sample(posts, min(SAMPLE, len(posts)))
        for post in sample:
            for means, broken_path in MEANS.items():
                ask(means, post, broken_path(post))
    gone = sample[: len(posts) // 10]
    with db.write() as conn:
        writing.erase(conn, [post.id for post in gone])
    with probing(db) as (conn, site):
        for post in gone:
            ask("the post is deleted", post, f"/posts/{post.slug}")


def main() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for file in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder, Database(Path(folder)) as db:
            import_path(db, Path(file))
            measure(db, counts)
    columns = ("broken", "right", "wrong", "sure and right", "sure and wrong")
    print("| means |", " | ".join(columns), "|")
    for means, found in counts.items():
        print(f"| {means} |", " | ".join(f"{found[name]:,}" for name in columns), "|")


if __name__ == "__main__":
    main()
