"""Bad input gets a problem object that names the field or the limit."""

import json

import pytest


def problem(answer, status):
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.json()["status"] == status
    return answer.json()


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"title": 5}, "title"),
        ({"title": None}, "title"),
        ({"title": "x" * 1001}, "title"),
        ({"titel": "x"}, "titel"),
        ({"status": "live"}, "status"),
        ({"status": "scheduled"}, "published_at"),
        ({"tags": "a, b"}, "tags"),
        ({"tags": ["a", 1]}, "tags"),
        ({"comments_open": "yes"}, "comments_open"),
        ({"published_at": 1700000000}, "published_at"),
        ({"published_at": "yesterday"}, "published_at"),
        ({"published_at": "0001-01-01T00:00:00+14:00"}, "published_at"),
        ({"cover": "javascript:alert(1)"}, "cover"),
        ({"seed": True}, "category"),
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_saved(api, sent, field):
    assert problem(api.post("/posts", json={"title": "x"} | sent), 422)["field"] == field
    assert api.get("/posts").json()["items"] == []


@pytest.mark.parametrize(
    "sent", [b'{"title": ', b"title=x", b'{"title": "\xff"}', b'{"title": "\\ud800"}', b"[" * 9999]
)
def test_what_is_not_json_is_refused_with_its_place(api, sent):
    assert "column" in problem(api.post("/posts", content=sent), 400)["detail"]


@pytest.mark.parametrize("sent", [b"[]", b"null", b'"x"', b"", b"{}"])
def test_a_post_needs_an_object_with_a_title(api, sent):
    problem(api.post("/posts", content=sent), 422)


def test_a_file_saved_with_a_byte_order_mark_is_read(api):
    sent = json.dumps({"title": "Café"}, ensure_ascii=False).encode("utf-8-sig")
    assert api.post("/posts", content=sent).json()["title"] == "Café"


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=101", "limit=x", "since=2024", "cursor=5", "status=all"]
)
def test_a_wrong_parameter_is_named(anonymous, query):
    assert problem(anonymous.get(f"/posts?{query}"), 422)["field"] == query.partition("=")[0]


def test_too_much_is_refused_with_the_limit(api):
    chunks = (b" " * 100_000 for _ in range(11))  # with no Content-Length
    assert "1 MB" in problem(api.post("/categories", content=chunks), 413)["detail"]
    for path, field in (("/posts", "body"), ("/analyze", "text")):
        refusal = problem(api.post(path, json={"title": "x", field: "x" * 2_000_001}), 413)
        assert (refusal["field"], "2,000,000" in refusal["detail"]) == (field, True)


@pytest.mark.parametrize("path", ["/nothing", "/media/x", "/media/" + "9" * 5000, "/posts/%00"])
def test_an_unknown_address_is_a_problem(api, path):
    problem(api.get(path), 404)


def test_a_wrong_method_is_told_the_right_ones(api):
    answer = api.put("/posts/any")
    assert "PATCH" in problem(answer, 405)["detail"]
    assert answer.headers["allow"] == "GET, PATCH, DELETE, HEAD, OPTIONS"


@pytest.mark.parametrize(
    "sent",
    [
        {"json": {"file": "x"}},
        {"data": {"file": "x"}},
        {"files": {"file": ("run.exe", b"MZ")}},
        {"files": {"file": ("empty.png", b"")}},
    ],
)
def test_an_upload_needs_a_file_of_a_known_kind(api, sent):
    assert problem(api.post("/media", **sent), 422)["field"] == "file"


def test_a_broken_upload_is_refused(api):
    form = {"content-type": "multipart/form-data; boundary=b"}
    problem(api.post("/media", content=b"not a form", headers=form), 400)
