from datetime import timedelta

import pytest

from blog.content.posts import comments, discussion
from blog.content.posts.comments import Message
from blog.errors import Invalid
from blog.store.columns import now


def test_a_comment_is_held_until_it_is_approved_or_answered(db, publish):
    post = publish()
    with db.write() as conn:
        first = comments.submit(conn, post, Message("A reader", "Question"))
        comments.submit(conn, post, Message("Another", "Still held"))
        assert comments.shown(conn, post) == {}
        answer = comments.reply(conn, first.id, "Answer")
        comments.reply(conn, answer.id, "And one more thing")
        (thread,) = discussion.page(conn, post, 1).threads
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


@pytest.fixture
def chain(db, publish):
    """A post whose comments 1, 2 and 3 each answer the one before. Comment 4 stands alone."""
    post = publish()
    with db.write() as conn:
        for parent_id in (None, 1, 2, None):
            comments.add(conn, post.id, Message("A", "text", parent_id=parent_id), "approved")
    return post


def test_replies_are_hidden_and_come_back_with_the_comment_above_them(db, chain):
    with db.write() as conn:
        comments.moderate(conn, [1], "spam")
        assert list(comments.shown(conn, chain)) == [4]
        assert comments.under_hidden(conn, [1, 2, 3, 4]) == {2, 3}
        comments.moderate(conn, [1], "approved")
        assert list(comments.shown(conn, chain)) == [1, 2, 3, 4]


def test_replies_are_deleted_with_the_comment_above_them(db, chain):
    with db.write() as conn:
        assert comments.remove(conn, [2]) == 2
        assert [comment.id for comment in comments.newest(conn, None, 9)] == [4, 1]


def test_a_reply_dated_before_its_parent_is_still_under_it(db, publish, set_clock):
    post = publish()
    with db.write() as conn:
        first = comments.add(conn, post.id, Message("A", "first"), "approved")
        set_clock(now() - timedelta(hours=2))
        comments.reply(conn, first, "reply")
        (thread,) = discussion.page(conn, post, 1).threads
    assert (thread.first.body, thread.replies[0][0].body) == ("first", "reply")


def test_the_same_answer_is_a_repeat_for_an_hour_only(db, chain, set_clock):
    with db.write() as conn:
        first = comments.reply(conn, 4, "Thanks")
        assert comments.reply(conn, 4, "Thanks\r\n") == first
        assert comments.reply(conn, 1, "Thanks") != first
        set_clock(now() + timedelta(minutes=61))
        assert comments.reply(conn, 4, "Thanks") != first
