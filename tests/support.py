"""A real server process, a logged-in owner, and waiting for the indexer."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2

from blog.content import accounts

OWNER, PASSWORD = "owner", "correct horse battery"
BLOG = [sys.executable, "-m", "blog"]


def log_in(db):
    """The key of a new session, for an owner who is created if need be."""
    with db.read() as conn:
        exists = accounts.owner_name(conn)
    if not exists:
        accounts.set_owner(db, OWNER, PASSWORD)
    with db.write(public=False) as conn:
        return accounts.start_session(conn)


def eventually(condition, seconds=60):
    """The first true result of `condition`. The deadline only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


class Server:
    """`blog serve` on a free loopback port, in a process group of its own."""

    def __init__(self, folder, *options):
        handle, name = tempfile.mkstemp(".log", dir=Path(folder).parent)
        self._log = Path(name)
        self.process = subprocess.Popen(
            [*BLOG, "serve", "--data", str(folder), "--port", "0", *options],
            stdout=handle,
            stderr=handle,
            start_new_session=True,
        )
        os.close(handle)
        self.url = eventually(self._announced)[1]
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60)
        self.http.get("/healthz")

    @property
    def log(self):
        return self._log.read_text()

    def _announced(self):
        assert self.process.poll() is None, self.log
        return re.search(r" at (http://\S+)/ from ", self.log)

    def stop(self, number=signal.SIGTERM):
        self.http.close()
        self.process.send_signal(number)
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
