"""What a stranger's connections may cost, against a real server with shorter limits."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from time import sleep
from urllib.parse import parse_qsl, urlencode

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blog.content.accounts import accounts, tokens
from blog.web import connections, guards, server
from blog.web.admin.access import SESSION_COOKIE
from blog.web.app import create_app
from tests.support import OWNER, PASSWORD, eventually, log_in

FORM = "content-type: application/x-www-form-urlencoded"


@pytest.fixture
def address(db, monkeypatch):
    monkeypatch.setattr(connections, "SENDING_SECONDS", 2)
    with server.listen("127.0.0.1", 0) as listening:
        running = server.configured(create_app(db), ["127.0.0.1"], access_log=False)
        thread = threading.Thread(target=running.run, args=([listening],))
        thread.start()
        yield listening.getsockname()
        running.should_exit = True
        thread.join()


@pytest.fixture
def connect(address):
    with ExitStack() as stack:

        def send(text=""):
            connection = stack.enter_context(socket.create_connection(address, timeout=30))
            with suppress(ConnectionError):
                connection.sendall(text.encode())
            return connection

        yield send


def status(connection):
    with suppress(ConnectionError):
        return int(connection.recv(12)[9:] or 0)
    return 0


def post(path, length, *headers):
    return "\r\n".join([f"POST {path} HTTP/1.1", f"content-length: {length}", *headers, "", ""])


def test_a_long_head_is_refused_and_a_large_cookie_is_not(connect):
    head = "GET / HTTP/1.1\r\ncookie: {}\r\n\r\n"
    assert status(connect(head.format("a" * 30_000))) == 200
    assert status(connect(head.format("a" * 33_000))) == 431
    chunked = f"POST /admin/login HTTP/1.1\r\n{FORM}\r\ntransfer-encoding: chunked\r\n\r\n"
    assert status(connect(chunked + "0\r\n" + "a: b\r\n" * 11_000)) == 431


def test_a_connection_that_stalls_is_closed_and_one_that_is_slow_is_not(db, connect):
    log_in(db)
    stalled = [connect(), connect("GET / HT"), connect(post("/admin/login", 9, FORM) + "a=")]
    trickled, slow = connect("GET / HTTP/1.1\r\na: "), connect(post("/admin/login", 9, FORM))
    for letter in b"name=slow":
        sleep(0.5)
        slow.send(bytes([letter]))
        with suppress(ConnectionError):
            trickled.send(b"a")
    assert [*map(status, stalled), status(slow)] == [408, 408, 408, 422]
    assert status(trickled) in (408, 0)


def test_the_largest_of_strangers_forms_gives_way_and_the_owners_never(db, connect, monkeypatch):
    monkeypatch.setattr(connections, "MAX_HELD_BYTES", 500_000)
    monkeypatch.setattr(connections, "SENDING_SECONDS", 60)
    with db.write() as conn:
        token = f"authorization: Bearer {tokens.create(conn, 'test', can_write=True)}"
    large = connect(post("/admin/settings", 10**6, FORM) + "a" * 400_000)
    small = connect(post("/admin/settings", 150_001, FORM) + "a" * 150_000)
    assert status(large) in (503, 0)
    small.send(b"a")
    assert status(small) == 401
    body = '{"title": "Long", "body": "%s"}' % ("word " * 200_000)
    owners = connect(
        post("/api/v1/posts", len(body), token, "content-type: application/json") + body
    )
    assert status(owners) == 201


def test_with_too_many_connections_an_idle_one_makes_room(connect, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 1)
    monkeypatch.setattr(connections, "SENDING_SECONDS", 60)
    idle = connect()
    assert (status(connect("GET / HTTP/1.1\r\n\r\n")), status(idle)) == (200, 0)


def test_wrong_logins_hold_up_neither_the_admin_nor_another_visitor(db, address, monkeypatch):
    key, gate, tried = log_in(db), threading.Event(), []
    verify = accounts.verify

    def held_verify(db, name, password):
        tried.append(name)
        gate.wait(60)
        return verify(db, name, password)

    def attempt(name, password, visitor):
        fields, headers = {"name": name, "password": password}, {"x-forwarded-for": visitor}
        return http.post("/admin/login", data=fields, headers=headers).status_code

    monkeypatch.setattr(accounts, "verify", held_verify)
    arrived, turn = [], guards.Throttle.turn
    monkeypatch.setattr(guards.Throttle, "turn", lambda *given: arrived.append(1) or turn(*given))
    url = "http://{}:{}".format(*address)
    with (
        httpx2.Client(base_url=url, timeout=60, trust_env=False) as http,
        ThreadPoolExecutor(61) as pool,
    ):
        wrong = [pool.submit(attempt, "x", "y", f"192.0.2.{n % 6}") for n in range(60)]
        eventually(lambda: len(arrived) == 60)
        right = pool.submit(attempt, OWNER, PASSWORD, "192.0.2.99")
        eventually(lambda: len(arrived) == 61)
        page = http.get("/admin/posts", headers={"cookie": f"{SESSION_COOKIE}={key}"})
        gate.set()
        assert (page.status_code, right.result()) == (200, 303)
        assert {each.result() for each in wrong} == {422}
    assert tried.index(OWNER) == 6


@given(st.lists(st.tuples(st.text(min_size=1), st.text()), max_size=4), st.integers(29_990, 30_000))
def test_a_form_is_decoded_as_the_standard_library_would(fields, length):
    sent = urlencode([*fields, ("long", "a" * length + "é字 %41" * 3)])
    decoded = guards._decode_form(sent.encode())
    assert decoded.multi_items() == parse_qsl(sent, keep_blank_values=True)
