"""Times as logs write them, to whole minutes since 1970 in UTC. Each reader gives None for what is not a time."""

import re
from datetime import datetime, timedelta

DAY = 24 * 60
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()

_EPOCH = datetime(1970, 1, 1)
_MINUTE = timedelta(minutes=1)
_LAST_YEAR = 9000
_ISO = r"(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d):(\d\d)[\d:.]*(?:Z|([+-]\d\d):?(\d\d))?"


def from_clf(text: str) -> int | None:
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


def from_json(value: object) -> int | None:
    """RFC 3339, or a number of seconds, milliseconds, microseconds or nanoseconds."""
    if isinstance(value, str):
        return from_iso(value)
    if not isinstance(value, int | float) or not 0 <= value < 1e20:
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
