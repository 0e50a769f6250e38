"""Times as logs write them, to whole minutes since 1970 in UTC. Each reader gives None for what is not a time."""

import re
from datetime import datetime, timedelta

from robots_lint.logs.requests import cached

DAY = 24 * 60
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()

_EPOCH = datetime(1970, 1, 1)
_MINUTE = timedelta(minutes=1)
_MINUTES = {f"{minute:02}": minute for minute in range(60)}
_LAST_YEAR = 9000
_ISO = r"(\d{4})[-/](\d\d)[-/](\d\d)[T \t](\d\d):(\d\d) ?(?:Z|UTC|([+-]\d\d):?(\d\d))?"


class TimeReader:
    """A log has few different hours, so each is worked out once. Most lines are from the minute of the line before."""

    def __init__(self) -> None:
        self._from_common_format = cached(_from_common_format)
        self._from_iso = cached(from_iso)
        self._last_start, self._last_zone, self._last_minute = "01/Jan/1970:00:00", "+0000", 0

    def minute(self, text: str) -> int | None:
        """From `01/Mar/2026:10:00:00 +0100`, from ISO 8601, or from a number."""
        if text.startswith(self._last_start) and text.endswith(self._last_zone):
            return self._last_minute
        text = text.strip("[]")  # Apache's %t has them
        if text[2:3] == "/":
            hour, minutes = self._from_common_format(text[:14] + text[-5:]), _MINUTES.get(text[15:17])
            if hour is None or minutes is None:
                return None
            self._last_start, self._last_zone, self._last_minute = text[:17], text[-5:], hour + minutes
            return self._last_minute
        if text[4:5] in ("-", "/"):
            return self._from_iso(text[:16] + text[16:].lstrip("0123456789:.,"))
        return _from_number(text)


def _from_common_format(text: str) -> int | None:
    """The start of an hour, as in `01/Mar/2026:10+0100`."""
    month = text[3:6].title()
    if month not in MONTHS:
        return None
    return from_iso(f"{text[7:11]}-{MONTHS.index(month) + 1:02}-{text[:2]}T{text[12:14]}:00{text[14:]}")


def from_iso(text: str) -> int | None:
    found = re.fullmatch(_ISO, text)
    if found is None:
        return None
    year, month, day, hour, minute, hours_ahead, minutes_ahead = map(int, found.groups("0"))
    if not _EPOCH.year <= year <= _LAST_YEAR:
        return None
    ahead = abs(hours_ahead) * 60 + minutes_ahead
    if found[6] and found[6].startswith("-"):
        ahead = -ahead
    try:
        return (datetime(year, month, day, hour, minute) - _EPOCH) // _MINUTE - ahead
    except ValueError:
        return None


def _from_number(text: str) -> int | None:
    """Seconds, milliseconds, microseconds or nanoseconds. A small number is a duration, and not a time."""
    try:
        value = float(text)
    except ValueError:
        return None
    if not 1e8 <= value < 1e20:
        return None
    while value >= 1e11:
        value /= 1000
    return int(value // 60)


def moment(minute: int) -> datetime:
    return _EPOCH + minute * _MINUTE


def date_text(minute: int) -> str:
    return f"{moment(minute):%Y-%m-%d}"


def time_text(minute: int) -> str:
    return f"{moment(minute):%Y-%m-%d %H:%M}"
