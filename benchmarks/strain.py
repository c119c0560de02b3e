"""What odd posts and ill-behaved clients cost a running server: readers' waits, and memory.

usage: python -m benchmarks.strain BLOG_FOLDER_OR_FILE
"""

import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil

from benchmarks.harness import Server, scratch_blog
from blog.content.accounts import accounts
from blog.store.database import Database
from blog.web.admin.access import SESSION_COOKIE

FORM = {"content-type": "application/x-www-form-urlencoded"}
POSTS = {
    "8,000 blank lines of C": "```c\nx" + "\n" * 8000 + "```",
    "100,000 quote marks": ">" * 100_000,
    "1,900,000 Chinese characters": ("今天天气很好我们去公园散步，然后回家做饭。" * 9 + "\n\n")
    * 9900,
    "1,900,000 characters of English": ("Some *plain* words and [a link](/a). " * 10 + "\n\n")
    * 5100,
    "one word of 1,900,000 letters": "a" * 1_900_000,
    "a table of 150,000 cells": "|a" * 10
    + "|\n"
    + "|-" * 10
    + "|\n"
    + ("|b" * 10 + "|\n") * 15_000,
    "60,000 images": "![](/media/a.png) " * 60_000,
}


class Strained:
    def __init__(self, server: Server, cookie: str) -> None:
        self._address = server.http.base_url.host, server.http.base_url.port or 80
        self._process = psutil.Process(server.process.pid)
        self._owner = {"cookie": cookie}

    def ask(self, path: str, form: bytes | None = None, **headers: str) -> int:
        connection = HTTPConnection(*self._address, timeout=120)
        connection.request("POST" if form else "GET", path, form, FORM | headers)
        response = connection.getresponse()
        response.read()
        connection.close()
        return response.status

    def measure(self, name: str, work: Callable[[], object], path: str = "/") -> None:
        """Ask for one page over and over, for as long as the work takes."""
        longest, memory, started = 0.0, 0, time.perf_counter()
        with ThreadPoolExecutor(1) as beside:
            done = beside.submit(work)
            while not done.done():
                asked = time.perf_counter()
                self.ask(path, None, **self._owner)
                longest = max(longest, time.perf_counter() - asked)
                memory = max(memory, self._process.memory_info().rss)
                time.sleep(0.005)
        took = time.perf_counter() - started
        figures = f"{took:.1f} s | {longest * 1000:.0f} ms | {memory >> 20} MiB"
        print(f"| {name} | {done.result()} | {figures} |")

    def save(self, form: bytes) -> int:
        return self.ask("/admin/posts/new", form, **self._owner)

    def read(self, slug: str) -> set[int]:
        paths = (f"/posts/{slug}", "/feed.xml", "/search?q=odd", f"/api/v1/posts/{slug}")
        return {self.ask(path, None, **{"accept-encoding": "gzip"}) for path in paths}

    def leave_unfinished(self, sent: bytes, times: int) -> str:
        with ExitStack() as stack:
            for _ in range(times):
                with suppress(ConnectionError):
                    stack.enter_context(socket.create_connection(self._address)).sendall(sent)
            time.sleep(1)
        return ""

    def guess_passwords(self) -> set[int]:
        def guess(number: int) -> int:
            visitor = {"x-forwarded-for": f"192.0.2.{number % 20}"}
            return self.ask("/admin/login", b"name=a&password=b", **visitor)

        with ThreadPoolExecutor(200) as crowd:
            return set(crowd.map(guess, range(200)))


def main(source: Path) -> None:
    with scratch_blog(source) as folder:
        with Database(folder) as db:
            accounts.set_owner(db, "owner", accounts.new_secret())
            with db.write() as conn:
                cookie = f"{SESSION_COOKIE}={accounts.start_session(conn)}"
        with Server(folder, "--proxy", "127.0.0.1") as server:
            server.settle()
            strained = Strained(server, cookie)
            slug = server.http.get("/api/v1/posts").json()["items"][0]["slug"]
            comment = f"POST /comments/{slug} HTTP/1.1\r\ncontent-length: 999999\r\n"
            comment += f"content-type: {FORM['content-type']}\r\n\r\nbody=" + "a" * 999_000
            print("| during | answer | took | longest wait for a page | web process |")
            for name, sent, times in (
                ("16 MB of headers", b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 2_700_000, 1),
                ("500 unfinished comments of 1 MB", comment.encode(), 500),
            ):
                strained.measure(name, partial(strained.leave_unfinished, sent, times))
            strained.measure(
                "200 wrong logins (an admin page)", strained.guess_passwords, "/admin/posts"
            )
            for number, (name, body) in enumerate(POSTS.items()):
                fields = {"title": f"Odd {number}", "body": body, "do": "publish"}
                strained.measure(
                    f"saving {name}", partial(strained.save, urlencode(fields).encode())
                )
                server.settle()
                strained.measure("reading it", partial(strained.read, f"odd-{number}"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
