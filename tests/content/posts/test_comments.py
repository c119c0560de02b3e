import pytest

from blog.content.posts import comments
from blog.content.posts.comments import Message
from blog.errors import Invalid


def test_a_comment_is_held_until_it_is_approved_or_answered(db, publish):
    post = publish()
    with db.write() as conn:
        first = comments.submit(conn, post, Message("A reader", "Question"))
        comments.submit(conn, post, Message("Another", "Still held"))
        assert comments.approved(conn, post) == []
        answer = comments.reply(conn, first.id, "Answer")
        comments.reply(conn, answer.id, "And one more thing")
        (thread,) = comments.threads(comments.approved(conn, post))
        assert comments.count(conn, "held") == 1
    assert [(reply.body, parent.body) for reply, parent in thread.replies] == [
        ("Answer", "Question"),
        ("And one more thing", "Answer"),
    ]


def test_a_reply_must_answer_a_comment_shown_on_the_same_post(db, publish):
    post, other = publish(), publish()
    with db.write() as conn:
        held = comments.submit(conn, post, Message("A", "held"))
        elsewhere = comments.add(conn, other.id, Message("B", "elsewhere"), "approved")
        for parent_id in (held.id, elsewhere, 999):
            with pytest.raises(Invalid, match="no longer there"):
                comments.submit(conn, post, Message("C", "reply", parent_id=parent_id))


def test_a_closed_post_takes_no_comment(db, publish):
    post = publish(comments_open=False)
    with db.write() as conn, pytest.raises(Invalid, match="closed"):
        comments.submit(conn, post, Message("A", "text"))
