from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blog.content import urls


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Don't panic!", "dont-panic"),
        ("Crème brûlée", "creme-brulee"),
        ("Cre\u0300me bru\u0302le\u0301e", "creme-brulee"),
        ("Привет, мир", "privet-mir"),
        ("東京の桜", "東京の桜"),
        ("हिन्दी भाषा", "हिन्दी-भाषा"),
        ("C, C++ and C#", "c-cpp-and-c-sharp"),
        ("🎉❤️", "post"),
        ("../../etc", "etc"),
    ],
)
def test_a_title_becomes_a_slug(title, slug):
    assert urls.slugify(title) == slug


@given(st.text(max_size=300))
def test_any_slug_is_one_short_path_segment_that_stays_as_it_is(title):
    slug = urls.slugify(title)
    assert 0 < len(slug.encode()) <= urls.SLUG_BYTES
    assert not set(slug) & set("/\\?#% ")
    assert unquote(quote(slug)) == urls.tidy(slug) == slug


def test_a_chosen_slug_is_kept_if_it_works():
    assert [urls.tidy(slug) for slug in ("go1.21", "My Post/2", "..")] == [
        "go1.21",
        "my-post-2",
        "",
    ]


def test_a_numbered_slug_stays_within_the_limit():
    longest = urls.slugify("语" * 200)
    second = urls.first_free(longest, longest.__eq__)
    assert second.endswith("-2")
    assert len(second.encode()) <= urls.SLUG_BYTES
