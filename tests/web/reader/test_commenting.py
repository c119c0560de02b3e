import pytest

from blog.content.posts import comments, writing
from blog.content.posts.comments import Message

FORM = {"name": "Ann", "body": "Lovely <b>bread</b>.", "email": "ann@example.com"}


@pytest.fixture(autouse=True)
def post(publish):
    return publish("Rye")


@pytest.fixture
def waiting(db):
    def held():
        with db.read() as conn:
            return comments.newest(conn, "held", 100)

    return held


def test_a_comment_shows_once_approved_and_its_address_never(db, client, read, waiting):
    sent = client.post(read("/posts/rye").values(".comment-form", "action")[0], data=FORM)
    path, _, notice = sent.headers["location"].partition("#")
    assert (sent.status_code, path) == (303, "/posts/rye")
    assert "set-cookie" not in sent.headers
    assert "once it is approved" in read(path).texts(f"#{notice}")[0]
    assert "Lovely" not in read(path).source

    (comment,) = waiting()
    with db.write() as conn:
        comments.moderate(conn, [comment.id], "approved")
    assert read(path).texts(".comment div") == [FORM["body"]]
    assert FORM["email"] not in read(path).source + read(f"/comments/rye?reply={comment.id}").source


def test_a_reply_is_written_under_the_comment_it_answers(db, post, read, send, waiting):
    with db.write() as conn:
        comments.add(conn, post.id, Message("Bob", "First."), "approved")
    page = read(read(post.path).values(".reply")[0])
    assert page.texts(".comment div") == ["First."]
    send("/comments/rye", FORM | {"parent_id": page.values("[name=parent_id]", "value")[0]})
    (reply,) = waiting()
    with db.write() as conn:
        comments.moderate(conn, [reply.id], "approved")
    assert read(post.path).texts(".replies .byline") == ["Ann"]


def test_a_held_comment_cannot_be_read_by_replying_to_it(send, read, waiting):
    send("/comments/rye", FORM)
    assert "Lovely" not in read(f"/comments/rye?reply={waiting()[0].id}").source


@pytest.mark.parametrize(
    ("field", "value", "status", "message"),
    [
        ("email", "ann at home", 422, "email address"),
        ("name", " ", 422, "name cannot be empty"),
        pytest.param("body", "\n</textarea>" + "长" * 10_000, 413, "limit is 10,000", id="long"),
    ],
)
def test_a_refusal_says_why_and_keeps_what_was_typed(send, waiting, field, value, status, message):
    form = FORM | {field: value}
    page = send("/comments/rye", form)
    assert page.status == status
    assert message in page.texts("[role=alert]")[0]
    assert page.values("[aria-invalid]", "name") == [field]
    assert page.typed("textarea") == form["body"]
    assert page.values("[name=name], [name=email]", "value") == [form["name"], form["email"]]
    assert waiting() == []


def test_a_robot_that_fills_in_every_field_is_thanked_and_ignored(read, send, waiting):
    (trap,) = read("/posts/rye").values(".trap input", "name")
    assert send("/comments/rye", FORM | {trap: "Cheap pills"}).status == 303
    assert waiting() == []


def test_a_flood_is_stopped_but_slips_do_not_count(send, waiting):
    assert [send("/comments/rye", FORM | {"name": ""}).status for _ in range(6)] == [422] * 6
    pages = [send("/comments/rye", FORM) for _ in range(6)]
    assert [page.status for page in pages] == [303] * 5 + [429]
    assert pages[-1].typed("textarea") == FORM["body"]
    assert len(waiting()) == 5


def test_another_site_and_a_huge_form_are_refused(send, waiting):
    assert send("/comments/rye", FORM, headers={"sec-fetch-site": "cross-site"}).status == 403
    huge = send("/comments/rye", FORM | {"body": "x" * 1_100_000})
    assert (huge.status, "limit is 1 MB" in huge.source) == (413, True)
    assert waiting() == []


@pytest.mark.parametrize("where", ["site", "post"])
def test_closed_comments_have_no_form_and_take_none(
    db, post, configure, read, send, waiting, where
):
    if where == "site":
        configure(comments="false")
    else:
        writing.edit(db, post.id, {"comments_open": False})
    assert read(post.path).texts(".comment-form") == []
    assert "Comments are closed" in send("/comments/rye", FORM).source
    assert waiting() == []


def test_a_draft_takes_no_comments(publish, send, client):
    publish("Secret", status="draft")
    assert send("/comments/secret", FORM).status == 404
    assert client.get("/comments/secret").status_code == 404
