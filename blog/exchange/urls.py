"""Parsing addresses from an export without raising, however malformed they are."""

from urllib.parse import SplitResult, urljoin, urlsplit


def split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("invalid:")


def join(base: str, url: str) -> str:
    try:
        return urljoin(base, url)
    except ValueError:
        return url
