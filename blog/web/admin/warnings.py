"""What the owner is told at the top of every admin page, until its cause is gone."""

from collections.abc import Iterator
from typing import NamedTuple

from blog.web.visit import Services, Visit


class Caution(NamedTuple):
    text: str
    is_grave: bool = False
    link: tuple[str, str] | None = None  # its words, and a path


def standing(visit: Visit) -> Iterator[Caution]:
    services: Services = visit.request.app.state.services
    if trouble := services.keeper.trouble:
        yield Caution(f"Backups have stopped, and the earlier ones are kept. {trouble}", True)
    if not visit.settings.url:
        yield Caution(
            f"Feeds and the sitemap link to {visit.origin}, as the blog has no public address yet.",
            link=("Set it", "/admin/settings#url"),
        )
