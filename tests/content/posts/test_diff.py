from hypothesis import given
from hypothesis import strategies as st

from blog.content.posts.diff import between

texts = st.lists(st.text("ab 汉,", max_size=8), max_size=6).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


def changes(old, new):
    return [piece for piece in between(old, new) if piece.kind != "same"]


@given(texts, texts)
def test_the_pieces_add_up_to_both_texts(old, new):
    pieces = between(old, new)
    assert "".join(text for kind, text in pieces if kind != "added") == old
    assert "".join(text for kind, text in pieces if kind != "removed") == new


def test_chinese_is_compared_by_character():
    assert changes("我爱吃面包", "我爱做面包") == [("removed", "吃"), ("added", "做")]


def test_line_ends_are_no_difference():
    assert changes("one\r\ntwo", "one\ntwo\n") == []


def test_one_change_in_a_long_text_is_all_that_shows():
    filler = "the same line\n" * 20_000
    assert changes(f"{filler}old\n{filler}", f"{filler}new\n{filler}") == [
        ("skipped", "19,996 unchanged lines"),
        ("removed", "old"),
        ("added", "new"),
        ("skipped", "19,996 unchanged lines"),
    ]
