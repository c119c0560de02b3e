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
