from blog.content.posts import editors


def test_only_the_latest_editors_are_remembered(db, monkeypatch):
    monkeypatch.setattr(editors, "REMEMBERED", 2)
    with db.write() as conn:
        for editor in "abcc":
            editors.note(conn, editor, 7)
        assert [editors.by_id(conn, editor).turn for editor in "abc"] == [0, 7, 7]
