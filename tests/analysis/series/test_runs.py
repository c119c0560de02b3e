import pytest

from blog.analysis.series import runs, titles


def find(*given, apart=7, alike=False, linked=False):
    """Each is a title, or a day and a title. The answer has the posts' places among them."""
    dated = [each if isinstance(each, tuple) else (n * apart, each) for n, each in enumerate(given)]
    posts = [runs.Post(n, day, title, titles.read(title)) for n, (day, title) in enumerate(dated)]

    class Evidence:
        def alike(self, post):
            return range(len(posts)) if alike else ()

        def links(self, post, other):
            return linked

        def earlier(self, post):
            return [other for other in posts if other != post and other.day <= post.day]

    return sorted(map(tuple, runs.find(posts, Evidence())))


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (["Bread, part one", "bread (Part II): the oven", "Bread (3/3)"], "Bread"),
        (["Bread", "Bread, part 2"], "Bread"),
        (["Moving to Python 3", "Moving to Python 3, part 2"], "Moving to Python 3"),
        (["Bread: a beginning", "Bread, continued"], "Bread"),
        (["Bread, part 3", "Bread, part 5"], "Bread"),
        (["Bread, part 0", "Bread, part 1a", "Bread, part 1b", "Bread, last part"], "Bread"),
        (["Soup (Winter food, part 1)", "Stew (Winter food, part 2)"], "Winter food"),
        (["Soup | Winter food, part 1", "Stew | Winter food, part 2"], "Winter food"),
        (["Part 1: Bread", "Part 2: Bread"], "Bread"),
        (["面包（上）", "面包（下）"], "面包"),
        (["面包（上）", "面包（中）", "面包（下）"], "面包"),
        (["Cycling to Rome, day 11", "Cycling to Rome, day 12: rain"], "Cycling to Rome"),
        (["Day 1: Tokyo", "Day 2: Kyoto", "Day 3: Nara"], ""),
    ],
)
def test_plain_titles_and_dates_are_enough(given, name):
    assert find(*given) == [(name, list(range(len(given))))]


@pytest.mark.parametrize(
    ("given", "needs"),
    [
        ([(0, "Bread, part 1"), (900, "Bread, part 2")], ["alike"]),
        ([(0, "Bread, part 1"), (900, "Bread, part 2")], ["linked"]),
        (["Part 1: Flour", "Part 2: Water"], ["alike"]),
        (["Bread is easy, part 1", "Bread, part 2"], ["alike"]),
        (["Bread: flour (1/3)", "Bread: water (2/3)", "Bread: salt (3/3)"], ["linked"]),
        (["Bread: flour, part 1", "Bread: water, part 2"], ["alike"]),
        (["Rome by bike, day 1", "Rome, day 2"], ["alike"]),
        (["Part 1: Flour", "Water, part 2"], ["alike", "linked"]),
        (["Bread", "Bread II"], ["alike"]),
        (["Devlog #1", "Devlog #2"], ["alike"]),
        (["Bread school 1: flour", "Bread school 2: water", "Bread school 3: salt"], ["alike"]),
        (["Bread school 1", "Bread school 2", "Bread school 3"], ["linked"]),
        (["Notes on bread", "Bread, part 2"], ["alike", "linked"]),
        (["Flour (part 1)", "Water (part 2)"], ["alike", "linked"]),
    ],
)
def test_less_in_the_titles_needs_more_evidence(given, needs):
    assert [ids for _, ids in find(*given, **dict.fromkeys(needs, True))] == [[*range(len(given))]]
    for lacking in needs:
        assert find(*given, **{each: each != lacking for each in needs}) == []


@pytest.mark.parametrize(
    "given",
    [
        ["Go 1.20 is released", "Go 1.21 is released", "Go 1.22 is released"],
        ["Kindred 1.1", "Kindred 1.2", "Kindred 1.3"],
        ["Kindred v1", "Kindred v2", "Kindred v3"],
        [(0, "Kindred 1: new"), (200, "Kindred 2: faster"), (400, "Kindred 3: smaller")],
        ["Weeknotes 1", "Weeknotes 2", "Weeknotes 3"],
        ["Weeknotes: week 1", "Weeknotes: week 2", "Weeknotes: week 3"],
        ["Top 3", "Top 4", "Top 5"],
        ["Books of 2024", "Books of 2025", "Books of 2026"],
        ["Windows 7", "Windows 8", "Windows 10"],
        ["Fixing bug #41", "Fixing bug #42"],
        ["Flying under Part 61", "Flying under Part 91"],
        ["Bread, part 1", "Bread, part 1"],
        ["Bread (1/3)", "Bread (2/5)"],
        ["Bread, part 2"],
    ],
    ids=str,
)
def test_these_are_no_series_however_alike(given):
    assert find(*given, alike=True, linked=True) == []


@pytest.mark.parametrize(
    "given",
    [
        ["Review: Alien (3/5)", "Review: Dune (4/5)"],
        ["Building a shed, part 1", "Building a compiler, part 2"],
        ["Layer 1", "Layer 2", "Layer 3"],
        ["Day 1: a new job", "Day 2: Kyoto"],
    ],
    ids=str,
)
def test_likeness_alone_does_not_make_these_one(given):
    assert find(*given, alike=True) == []


def test_parts_go_by_their_numbers_and_not_their_dates():
    assert find("Bread, part 10", "Bread, part 9", "Bread, part 8") == [("Bread", [2, 1, 0])]


def test_a_name_that_is_used_again_starts_another_series():
    first = [(day, f"Holiday, part {day}") for day in (1, 2)]
    second = [(200 + day, f"Holiday, part {day}") for day in (1, 2, 3)]
    assert find(*first, *second) == [("Holiday", [0, 1]), ("Holiday", [2, 3, 4])]


def test_a_name_that_is_used_again_without_a_first_number_does_too():
    given = (
        (0, "Holiday, part 1"),
        (1, "Holiday, part 2"),
        (200, "Holiday"),
        (201, "Holiday, part 2"),
    )
    assert find(*given) == [("Holiday", [0, 1]), ("Holiday", [2, 3])]


def test_series_that_run_side_by_side_stay_apart():
    given = (
        "Rust: basics, part 1",
        "Go: basics, part 1",
        "Rust: basics, part 2",
        "Go: basics, part 2",
    )
    assert find(*given, alike=True, linked=True) == [
        ("Go: basics", [1, 3]),
        ("Rust: basics", [0, 2]),
    ]


def test_a_first_part_of_the_same_name_beats_a_numbered_stranger():
    given = "Bread", "Cake, part 1", "Bread, part 2"
    assert find(*given, alike=True, linked=True) == [("Bread", [0, 2])]


def test_the_days_of_one_journey_do_not_take_in_another():
    rome = [(day, f"Rome, day {day}") for day in (1, 2)]
    oslo = [(2 + day, f"Oslo, day {day}") for day in (3, 4)]
    assert find(*rome, *oslo) == [("Oslo", [2, 3]), ("Rome", [0, 1])]
