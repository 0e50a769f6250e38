import io
from operator import attrgetter

import pytest

from robots_lint.logs.reader import Log
from tests.logs.samples import GOOGLEBOT, RANGES, REAL, found, line, site

TIME = "01/Mar/2026:10:00:00 +0000"
SHORT = '$remote_addr [$time_local] $host "$request" $status "$http_user_agent"'
SHORT_LINE = f'{REAL} [{TIME}] example.com "GET /a?q=1 HTTP/1.1" 403 "{GOOGLEBOT}"'
PROXY_MANAGER = (
    '[$time_local] $upstream_cache_status $upstream_status $status - $request_method $scheme $host "$request_uri" '
    '[Client $remote_addr] [Length $body_bytes_sent] [Gzip $gzip_ratio] [Sent-to $server] "$http_user_agent"'
)
CASES = {
    "bare": (SHORT, SHORT_LINE),
    "quoted": (f"'{SHORT}'", SHORT_LINE),
    "named": (f"main '{SHORT}';", SHORT_LINE),
    "directive": (
        "  # ours\n  log_format  main  escape=default '$remote_addr [$time_local] '  # it's who\r\n"
        """    '${host} "$request" '\n  "$status \\"$http_user_agent\\"";\n  access_log /x main;""",
        SHORT_LINE,
    ),
    "proxy manager": (
        PROXY_MANAGER,
        f'[{TIME}] - 502, 403 : 403 403 - GET https example.com "/a?q=1" [Client {REAL}] [Length 5] [Gzip -] '
        f'[Sent-to app] "{GOOGLEBOT}" "-"',
    ),
    "json with keys of its own": (
        """log_format j escape=json '{"t":"$time_iso8601","r":"$http_referer","a":"$remote_addr",'
        '"u":"$scheme://$host$request_uri","s":$status,"b":"$http_user_agent"}';""",
        f'{{"t":"2026-03-01T11:00:00+01:00","r":"\\"\\\\","a":"{REAL}","u":"https://example.com/\\u0061?q=1",'
        f'"s":403,"b":"{GOOGLEBOT}"}}',
    ),
    "tabs": (
        r"$msec\t$remote_addr\t$host\t$uri\t$args\t$status\t$http_user_agent",
        f"1772359200.001\t{REAL}\texample.com\t/a\tq=1\t403\t{GOOGLEBOT}",
    ),
    "the query after the path": (
        "$msec|$remote_addr|$host|$uri$is_args$args|$status|$http_user_agent|$pipe$pid",
        f"1772359200.001|{REAL}|example.com|/a?q=1|403|{GOOGLEBOT}|.7",
    ),
    "no quotes": (
        "$remote_addr $remote_user $time_local $host:$server_port $request $http_user_agent $status $request_time",
        f"{REAL} ann lee {TIME} example.com:443 GET /a?q=1 HTTP/1.1 {GOOGLEBOT} 403 0.004",
    ),
    "in docker": (SHORT, '{"log":"' + SHORT_LINE.replace('"', '\\"') + '\\n"}'),
    "by name": ("combined", line("/a?q=1", 403, host="example.com")),
}


@pytest.mark.parametrize("log_format, text", CASES.values(), ids=CASES)
def test_a_format_as_people_paste_it(log_format, text):
    [request] = [each for batch in Log("a", [log_format]).read(io.BytesIO(text.encode())) for each in batch]
    fields = attrgetter("crawler", "host", "address", "minute", "method", "url", "status")
    assert fields(request) == ("Googlebot", "example.com", REAL, 1772359200 // 60, "GET", "/a?q=1", "403")


def test_the_option_reads_what_is_refused_without_it(project):
    log = "".join(
        f'10.0.0.7 {REAL}, 10.0.0.8 [{TIME}] "GET /{n} HTTP/1.1" 444 "{GOOGLEBOT}"\n' for n in range(13)
    )
    assert "13 of 14 lines" in site(project, log + line()).error("logs", "access.log")
    log_format = '$remote_addr $http_x_forwarded_for [$time_local] "$request" $status "$http_user_agent"'
    [(_, message, _)] = found(project, *RANGES, "--log-format", log_format, "--log-format=combined")
    assert message.startswith("Googlebot got 444 on 13 of 14 requests")


@pytest.mark.parametrize(
    "log_format, cause",
    [
        (' - [] "" ', "in single quotes so that the shell keeps each $"),
        ('%h %l %u %t "%r" %>s', "give nginx's log_format"),
        (
            '$remote_addr [$time_local] "$request"',
            "--log-format has no field for the status and the user agent",
        ),
        (SHORT.replace("$host ", "$host$pipe "), "nothing between them"),
        (SHORT + " $pipe" * 1000, "the limit"),
        (SHORT, "does not fit --log-format"),
    ],
    ids=range(6),
)
def test_a_wrong_format_is_refused(project, log_format, cause):
    assert cause in site(project, line()).error("logs", "access.log", "--log-format", log_format)
