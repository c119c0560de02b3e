from datetime import datetime

import pytest

from blog.errors import Invalid
from blog.exchange.readers.dates import parse_date


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2015-03-17 14:00:00 -4", "2015-03-17T14:00-04:00"),
        ("2015-03-17 14:00:00 -0400 EDT", "2015-03-17T14:00-04:00"),
        ("2018-07-04 9:00", "2018-07-04T09:00"),
        ("March 3, 2021", "2021-03-03"),
        ("3rd Mar 2021 2:30 pm", "2021-03-03T14:30"),
        ("2021/3/4", "2021-03-04"),
        ("25/03/2021", "2021-03-25"),
        ("03/25/2021", "2021-03-25"),
        ("04.03.2021", "2021-03-04"),
        ("2021年3月4日", "2021-03-04"),
        ("Tue, 03 Jan 2012 17:11:37 PST", "2012-01-03T17:11:37-08:00"),
        ("Tue Jan 03 2012 17:11:37 GMT+0200 (Eastern European Time)", "2012-01-03T17:11:37+02:00"),
        ("Di, 03 Mai 2016 17:00:00 +0200", "2016-05-03T17:00+02:00"),
        ("Do, 03 Mrz 2016 17:00:00 GMT", "2016-03-03T17:00+00:00"),
        ("mar., 05 janv. 2016 17:00:00 +0100", "2016-01-05T17:00+01:00"),
        ("Mar, 02 Ago 2016 08:00:00 -0300", "2016-08-02T08:00-03:00"),
        ("Вт, 03 мая 2016 17:00:00 +0300", "2016-05-03T17:00+03:00"),
        ("Κυρ, 11 Ιούλ 2004 12:00:00 EST", "2004-07-11T12:00-05:00"),
        ("3 de octubre de 2016", "2016-10-03"),
        ("1er février 2016 à 9h30", "2016-02-01T09:30"),
        ("2016. május 3.", "2016-05-03"),
        ("Dezember 24, 2016", "2016-12-24"),
        (1504269105000, "2017-09-01T12:31:45+00:00"),
    ],
)
def test_dates_are_read_as_meant(written, meant):
    assert parse_date(written).isoformat() == datetime.fromisoformat(meant).isoformat()


@pytest.mark.parametrize("written", [None, " ", "0000-00-00 00:00:00", "0001-01-01T00:00:00Z"])
def test_a_zero_date_is_no_date(written):
    assert parse_date(written) is None


@pytest.mark.parametrize(
    "written", ["03/04/2021", "3-4-21", "soon", "March 3", "2021-02-30", "2021-03-04 10:00 IST"]
)
def test_a_date_that_would_need_a_guess_is_refused(written):
    with pytest.raises(Invalid, match=written):
        parse_date(written)


def test_a_name_that_two_languages_give_to_different_months_needs_the_language():
    assert [parse_date("3 listopada 2016", language=code).month for code in ("pl-PL", "hr")] == [
        11,
        10,
    ]
    with pytest.raises(Invalid):
        parse_date("3 listopada 2016")
