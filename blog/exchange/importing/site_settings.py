"""Adopting the old blog's settings, where the owner has left ours at their defaults."""

from zoneinfo import ZoneInfo

from blog.content import settings
from blog.content.settings import Settings
from blog.errors import Invalid
from blog.exchange.record import Source


def adopt(current: Settings, source: Source) -> tuple[dict[str, str], ZoneInfo]:
    """The settings to change, and the time zone of the source's dates that name none."""
    taken, zone, defaults = {}, current.zone, Settings()
    for key, typed in source.settings.items():
        try:
            value = settings.parse(key, typed)
        except Invalid:
            source.report.skipped("Settings that are not valid here", f"{key}: {typed}")
            continue
        if key == "timezone":
            zone = ZoneInfo(value)
        if value == getattr(current, key):
            continue
        if getattr(current, key) == getattr(defaults, key):
            source.report.changed("Settings taken from the old blog", f"{key}: {typed}")
            taken[key] = typed
        elif source.exact:
            source.report.skipped("Settings that you have already set here", key)
    return taken, zone
