import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from blog.errors import TooLarge, Unavailable
from blog.markup import worker
from blog.markup.render import render


def test_a_thread_gets_the_same_result_and_the_same_refusal():
    source = "# Rye\n\n```python\nimport this\n```"
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(render, source, "markdown").result() == render(source, "markdown")
        refusal = thread.submit(render, ">" * 5000, "markdown").exception()
    assert (type(refusal), refusal.field) == (TooLarge, "body")


def test_work_that_never_ends_or_dies_is_refused_and_the_next_is_done(monkeypatch):
    apart = worker.Worker()
    with pytest.raises(Unavailable, match="memory"):
        apart.call(os._exit, 1)
    monkeypatch.setattr(worker, "MAX_SECONDS", 0.2)
    with pytest.raises(TooLarge, match="seconds"):
        apart.call(re.match, "(a+)+b", "a" * 99)
    assert apart.call(os.getpid) != os.getpid()
