from tests.exchange.exports import jsonl, told


def test_the_first_line_says_how_many_are_public_and_why_the_rest_are_not(load):
    drafts = [{"title": title, "status": "draft"} for title in "AB"]
    report = load(jsonl({"title": "C"}, {"title": "D", "date": "2999-01-01"}, *drafts))
    first, rest = told(report).split("\n", 1)
    assert first.endswith("Public: 1. Not public: 3 (A draft: 2; Scheduled for later: 1).")
    assert "Not public\n  Scheduled for later (1)\n      D\n" in rest
