"""Finding posts: by words, by tags, and by their likeness to a post or to any text."""

from typing import Annotated

from sqlalchemy import Connection
from typing_extensions import TypedDict

from blog.content.posts import archive, manuscript, reading, related
from blog.content.posts.manuscript import Manuscript
from blog.content.posts.selection import Selection
from blog.content.search import forgiving, snippets
from blog.errors import Invalid
from blog.indexer.socket import client
from blog.markup.render import Format
from blog.web.api import post_shapes
from blog.web.api.core import find, paging
from blog.web.api.core.call import Call
from blog.web.api.core.inputs import Input, about
from blog.web.api.core.paging import List, Paged
from blog.web.api.post_shapes import PostCard, RelatedPost, RelatedRule, Title


class SearchQuery(Paged):
    q: Annotated[
        str,
        about(
            "Words that must all appear. Put a phrase in quotation marks, and * after a beginning."
        ),
    ]
    exact: Annotated[bool, about("Look for nothing else, even if nothing is found.")] = False


class Rule(Input):
    rule: related.Rule


class Text(Input):
    text: Annotated[str, about("Any text, as long as a post may be.")]
    title: Title = ""
    format: Format = "markdown"
    lang: Annotated[str | None, about("A code such as `de`. Null: told from the text.")] = None


class Match(PostCard):
    snippet: Annotated[str, about("The passage that matched, as plain text.")]


class Matches(List[Match]):
    items: list[Match]  # pydantic does not fill in a base's type variable
    searched_for: Annotated[str, about("`q`, or the query that was tried when it found nothing.")]
    missing_words: Annotated[list[str], about("No post has them, so others were looked for.")]
    missing_phrases: Annotated[
        list[str], about("No post has them, so their words were looked for.")
    ]


class Tag(TypedDict):
    slug: str
    name: str
    size: Annotated[int, about("How many of its posts readers can see.")]


class LikelyCategory(TypedDict):
    name: str
    slug: str
    fit: Annotated[float, about("The cosine to the category's centre.")]
    words: Annotated[list[str], about("Those that tie the text to it.")]


class Analysis(TypedDict):
    category: LikelyCategory | None
    related: list[RelatedPost]
    key_words: list[str]
    tags: Annotated[list[str], about("The names of tags that the blog uses, best first.")]


def search_posts(call: Call, conn: Connection, query: SearchQuery) -> Matches:
    """Search posts and pages.

    Best first. With a token, drafts are searched too. If nothing is found, a word may be taken for
    a slip or a beginning, and a phrase for its words.
    """
    among, start = Selection(owner=call.owner, kind=None), query.number() or 0
    answer = forgiving.search(
        conn,
        query.q,
        call.settings.language,
        among,
        query.probe,
        offset=start,
        forgive=not query.exact,
    )
    found = answer.found.posts
    passages = snippets.of_posts(conn, answer.query, found[: query.limit])

    def match(post: reading.Post) -> Match:
        snippet = "".join(piece.text for piece in passages[post.id])
        return {**post_shapes.card(call, post), "snippet": snippet}

    following = start + query.limit
    return {
        **paging.page(call, query, found, lambda _: following, lambda rows: [*map(match, rows)]),
        "searched_for": answer.searched_for,
        "missing_words": list(answer.missing_words),
        "missing_phrases": list(answer.missing_phrases),
    }


def list_tags(call: Call, conn: Connection, query: Paged) -> List[Tag]:
    """List the tags of published posts.

    The most used first.
    """
    start = query.number() or 0
    used = archive.tag_sizes(conn, start + query.probe)[start:]
    tags: list[Tag] = [{"slug": tag.slug, "name": tag.name, "size": size} for tag, size in used]
    return paging.page(call, query, tags, lambda _: start + query.limit, list)


def list_related(call: Call, conn: Connection, slug: str) -> List[RelatedPost]:
    """List a post's related posts.

    Best first, each with its score and the words that the two share. The order also weighs the
    posts' neighbours, so the scores need not fall strictly.
    """
    found = related.of_post(conn, find.post(call, conn, slug))
    return paging.whole(post_shapes.related(call, found))


def list_rules(call: Call, conn: Connection, slug: str) -> List[RelatedRule]:
    """List the author's rules for a post's related posts."""
    ruled = related.rules(conn, find.post(call, conn, slug).id)
    return paging.whole([{**post_shapes.link(call, other), "rule": rule} for other, rule in ruled])


def set_rule(call: Call, conn: Connection, slug: str, other_slug: str, body: Rule) -> None:
    """Always or never show another post beside this one."""
    related.set_rule(conn, *_pair(call, conn, slug, other_slug), body.rule)


def delete_rule(call: Call, conn: Connection, slug: str, other_slug: str) -> None:
    """Leave it to the engine whether another post is shown beside this one."""
    related.set_rule(conn, *_pair(call, conn, slug, other_slug), None)


def analyze(call: Call, body: Text) -> Analysis:
    """Find the likely category, related posts, key words and tags of any text.

    Nothing is stored. The answer is 503 while the indexer is down.
    """
    try:
        draft = manuscript.prepare(Manuscript(body.title, body.text, body.format, lang=body.lang))
    except Invalid as error:
        error.field = "text" if error.field == "body" else error.field
        raise
    given, text = draft.manuscript, draft.rendered
    found = client.analyze(call.db, given.title, text.text, text.code, text.linked, given.lang)
    with call.db.read() as conn:
        similar = post_shapes.related(call, related.from_entries(conn, found.related))
    category: LikelyCategory | None = None
    if c := found.category:
        category = {"name": c["name"], "slug": c["slug"], "fit": c["fit"], "words": c["words"]}
    return {
        "category": category,
        "related": similar,
        "key_words": found.key_words,
        "tags": found.tags,
    }


def _pair(call: Call, conn: Connection, slug: str, other_slug: str) -> tuple[int, int]:
    return find.post(call, conn, slug).id, find.post(call, conn, other_slug).id
