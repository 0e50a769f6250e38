"""Logs of plain text. Every format is written as nginx's `log_format`, whichever server it is from."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

from robots_lint.errors import InputError
from robots_lint.logs.fields import Batch, NumberedLine, RequestMaker, plain_name, unescape
from robots_lint.logs.log_format import LinePattern, compile_format, from_config
from robots_lint.logs.requests import cached, crawler_named, is_misplaced

_COMBINED = (
    '${line_start}[$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'
)
_FORWARDED = ' "$http_x_forwarded_for"'  # as in the `main` format of nginx's own packages
_CLASSIC_BALANCER = (
    "$time_iso8601 $balancer $remote_addr:$remote_port $target $time_in $time_at_target $time_out "
    '$status $target_status $bytes_in $bytes_out "$request" "$http_user_agent"'
)
_FIELDS_LINE = "#fields:"
_MOST_W3C_FIELDS = 200


class TextFormat:
    """Most lines are browsers', so the user agent is looked at first, and only crawlers' lines are taken apart."""

    def __init__(self, line: LinePattern, decode: Callable[[str], str] = unescape) -> None:
        self._line = line
        self._crawler_named = cached(crawler_named)
        self._maker = RequestMaker(decode)

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        match, crawler_in, make = self._line.pattern.match, self._crawler_named, self._maker.make
        pick_values, agent_group = itemgetter(*self._line.groups), self._line.groups[-1] + 1
        batch = Batch([], [], [])
        for number, line in lines:
            found = match(_with_nginx_escapes(line) if "\\" in line else line)
            if found is None:
                batch.unread.append((number, line))
                continue
            agent = found[agent_group]
            crawler = crawler_in(agent)
            if crawler:
                if request := make(number, line, crawler, pick_values(found.groups(""))):
                    batch.requests.append(request)
                else:
                    batch.unread.append((number, line))
            elif crawler is None or ("Mozilla/" not in agent and is_misplaced(agent, line)):
                batch.without_agent.append((number, line))
        return batch


def _with_nginx_escapes(line: str) -> str:
    """Apache's and JSON's escapes become nginx's, so that every quote ends a field."""
    return line.replace("\\\\", "\\x5C").replace('\\"', "\\x22")


def combined() -> TextFormat:
    """Apache's and nginx's, with or without a host in front."""
    return TextFormat(compile_format(_COMBINED, optional_end=_FORWARDED))


def load_balancers() -> list[TextFormat]:
    """AWS's Application Load Balancer, and the Classic one."""
    return [TextFormat(compile_format(start + _CLASSIC_BALANCER)) for start in ("$type ", "")]


def from_option(value: str) -> TextFormat:
    if value == "combined":  # nginx.conf uses this name without defining it
        return combined()
    try:
        return TextFormat(compile_format(from_config(value)))
    except InputError as error:
        raise InputError(f"--log-format {error.message}") from None


class W3CFormat:
    """A `#Fields:` line gives the format of the lines below it."""

    def __init__(self) -> None:
        self.has_fields = False
        self.fault = "a W3C log needs its #Fields line"  # why a row was not read
        self._fields = ""
        self._by_separator: dict[str, TextFormat] = {}

    def read(self, lines: Iterable[NumberedLine]) -> Batch:
        batch = Batch([], [], [])
        for separator, group in groupby(lines, self._separator):
            text_format = self._by_separator.get(separator)
            rows = list(group)  # this reaches the next #Fields line, so it comes second
            found = text_format.read(rows) if text_format else Batch([], [], rows)
            batch.requests.extend(found.requests)
            batch.without_agent.extend(found.without_agent)
            batch.unread.extend(found.unread)
        return batch

    def _separator(self, row: NumberedLine) -> str:
        """Empty for a #Fields line, which takes effect here."""
        line = row[1]
        if line[: len(_FIELDS_LINE)].lower() != _FIELDS_LINE:
            return "\t" if "\t" in line else " "
        if line != self._fields:
            self._fields = line
            self._declare(line[len(_FIELDS_LINE) :].lower().split()[:_MOST_W3C_FIELDS])
        return ""

    def _declare(self, names: list[str]) -> None:
        """IIS separates by spaces. CloudFront separates by tabs, and encodes each value again."""
        variables = " ".join(f"${plain_name(name) or 'other'}" for name in names)
        log_format = re.sub(r"\$date \$time\b", "$time_iso8601", variables)
        self.has_fields, self.fault = True, "it does not fit the #Fields line"
        try:
            self._by_separator = {
                " ": TextFormat(compile_format(log_format), decode=str),
                "\t": TextFormat(
                    compile_format(log_format.replace(" ", "\t")), partial(unquote, errors="surrogateescape")
                ),
            }
        except InputError as error:
            self._by_separator, self.fault = {}, f"the #Fields line {error.message}"
