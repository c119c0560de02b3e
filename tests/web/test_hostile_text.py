"""Whatever anyone types stays text: in pages, SVG, JSON-LD, feeds, headers and the terminal."""

import json
import re
from urllib.parse import quote

from click.testing import CliRunner
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from lxml import etree
from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from benchmarks.crawler import crawl
from blog.cli.main import main
from blog.content import settings as site
from blog.content.accounts import tokens
from blog.content.media import library
from blog.content.posts import comments, writing
from blog.content.posts.manuscript import Manuscript
from blog.indexer.command import catch_up, run_job
from blog.store.database import Database
from blog.web.admin.access import SESSION_COOKIE
from blog.web.app import create_app
from tests.support import log_in

# Each would add an element or an attribute called "injected" if it were not escaped.
MARKUP = ["<injected>", '" injected="', "' injected='", "</script></title></textarea><injected>"]
ODDITIES = [
    *("]]>", "&amp;", "{{ 7 * 7 }}", "\\", "%", "%2F", "?a=b#c", "../", "\u202e", "\u2028"),
    *("\r\nInjected: yes", "\x00", "\x1b[2J", "\x9b", "\ud800", "\uffff", "🎉", "' OR 1 --"),
]
pieces = st.sampled_from(MARKUP + ODDITIES) | st.text(max_size=4)
hostile = st.lists(pieces, min_size=1, max_size=6).map("".join).map(lambda text: f"x{text[:80]}")


def fill_every_field(db, text):
    library.add(db, b"%PDF-1.4", f"{text}.pdf", alt=text)
    for number in range(4):
        post = writing.create(
            db,
            Manuscript(
                title=text,
                body=f"{text} " + ("flour dough", "chain wheel")[number % 2],
                format="text",
                slug=f"{number}{text}",
                status="published",
                category=f"{number % 2}{text}",
                seed=True,
                tags=[text],
                byline=text,
                excerpt=text,
                cover=f"/elsewhere/{text}",
            ),
        )
    writing.edit(db, post.id, {"title": f"{text}2", "body": f"{text} chain wheel again"})
    with db.write() as conn:
        message = comments.Message(text, text)
        comments.reply(conn, comments.submit(conn, post, message).id, text)
        comments.submit(conn, post, message)
        tokens.create(conn, text, can_write=False)
        site.change(conn, dict.fromkeys(["title", "description", "author", "ignored_words"], text))
    catch_up(db)
    run_job(db, "draw")


def check(response):
    assert response.status_code < 500, response.url
    assert "injected" not in response.headers
    kind = response.headers.get("content-type", "")
    if "html" in kind:
        page = LexborHTMLParser(response.text)
        assert page.css("injected, [injected]") == [], response.url
        for script in page.css('script[type*="json"]'):
            json.loads(script.text())
    elif "xml" in kind and response.content:
        assert (
            etree.fromstring(response.content).xpath("//*[local-name()='injected']|//@injected")
            == []
        )
    elif "json" in kind:
        response.json()


@settings(max_examples=4, phases=[Phase.explicit, Phase.generate])
@given(hostile)
@example("".join(MARKUP))
@example("".join(ODDITIES))
def test_hostile_text_in_every_field_stays_text(tmp_path_factory, text):
    with Database(tmp_path_factory.mktemp("blog")) as db:
        fill_every_field(db, text)
        typed = quote(text, safe="", errors="surrogatepass")
        asked = [f"{path}{typed}" for path in ("/", "/posts/", "/admin/posts?q=", "/search?q=")]
        asked += [f"/api/v1/{path}{typed}" for path in ("search?q=", "posts/", "posts?tag=")]
        with TestClient(create_app(db), follow_redirects=False) as client:
            client.cookies.set(SESSION_COOKIE, log_in(db))
            responses = list(crawl(client, "/", "/admin", "/robots.txt", "/api/v1/posts", *asked))
        assert len(responses) > 40
        for response in responses:
            check(response)

        for command in ("posts", "posts --json", "categories", "config get", "token list"):
            printed = CliRunner().invoke(main, f"--data {db.folder} {command}", color=True)
            assert printed.exit_code == 0
            assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", printed.stdout)
