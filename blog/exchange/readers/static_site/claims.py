"""Settles which post gets a slug or an old address that two of them want."""

from blog.content.redirects import normal_form
from blog.content.urls import post_path, tidy
from blog.exchange.record import Entry


def settle(entries: list[Entry]) -> list[Entry]:
    """The entries with the best claim first, since the import serves them in order."""
    _disown_public_addresses(entries)
    _keep_addresses_of_ours(entries)
    return sorted(
        entries, key=lambda entry: (entry.status != "published", _here(entry) != _before(entry))
    )


def _disown_public_addresses(entries: list[Entry]) -> None:
    """A sitemap that lists a public post must not publish another that was guessed to be there."""
    published = (entry for entry in entries if entry.status == "published")
    public = {normal_form(url) for entry in published for url in entry.old_urls}
    for entry in (entry for entry in entries if entry.in_doubt):
        entry.old_urls = [url for url in entry.old_urls if normal_form(url) not in public]


def _keep_addresses_of_ours(entries: list[Entry]) -> None:
    """An old address like `/posts/rye/` is one of ours too, so its post must be called rye."""
    wanted = set(map(_here, entries))
    for entry in entries:
        before = _before(entry)
        slug = before.rpartition("/")[2]
        if before in wanted and before != _here(entry) and before == post_path(slug, entry.kind):
            entry.slug = slug


def _here(entry: Entry) -> str:
    return normal_form(post_path(tidy(entry.slug or ""), entry.kind))


def _before(entry: Entry) -> str:
    return normal_form(entry.old_urls[0]) if entry.old_urls else ""
