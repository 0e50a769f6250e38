import bz2
import gzip
import io
import json
from operator import attrgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots_lint.errors import InputError
from robots_lint.logs import lines, times
from robots_lint.logs.reader import Log, crawled_urls, is_log
from robots_lint.logs.requests import cached, crawler_named
from tests.logs.samples import BROWSER, GOOGLEBOT, PERSON, REAL, caddy, line, pages, report, site

TEN = times.from_iso("2026-03-01T10:00")
IIS = "#Software: IIS\n#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status\n"
IIS_ROW = "2026-03-01 10:00:00 192.0.2.9 GET /a q=1 192.0.2.5 Mozilla/5.0+(compatible;+Googlebot/2.1) 200\n"
CLOUDFRONT = (
    "#Fields: date time c-ip cs-method cs(Host) cs-uri-stem sc-status cs(User-Agent) cs-uri-query x-host-header\n"
    "2026-03-01\t10:00:00\t192.0.2.5\tGET\td1.example.net\t/a\t200\tA%2520(Googlebot/2.1)\tq=%31\texample.com\n"
)
ALB = (
    "https 2026-03-01T10:00:00.000000Z app/lb/1 192.0.2.5:4000 192.0.2.9:80 0.001 0.002 0.000 200 200 90 512 "
    '"GET https://example.com:443/a?q=1 HTTP/1.1" "Googlebot/2.1" ECDHE TLSv1.2 "-"\n'
)
COMMON = f'{PERSON} - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 512\n'


def cloudflare(**fields):
    record = {"EdgeStartTimestamp": 1772359200 * 10**9, "ClientIP": REAL, "ClientRequestHost": "example.com"}
    record |= {"ClientRequestURI": "/a?q=1", "ClientRequestUserAgent": GOOGLEBOT, "EdgeResponseStatus": 200}
    return json.dumps({key: value for key, value in (record | fields).items() if value}) + "\n"


def read(data):
    log = Log("access.log")
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    fields = attrgetter("line", "crawler", "host", "address", "minute", "method", "url", "status")
    return log, [fields(request) for batch in log.read(stream) for request in batch]


def as_json(**record):
    return json.dumps(record) + "\n"


PLAIN = line("/a?q=1")
VERCEL = as_json(
    host="x.vercel.app",
    path="/[slug]",
    statusCode=-1,
    proxy={
        "timestamp": 1772359200500,
        "method": "GET",
        "host": "example.com",
        "path": "/a?q=1",
        "userAgent": [GOOGLEBOT],
        "statusCode": 200,
        "clientIp": REAL,
    },
)
ERROR = f"2026/03/01 10:00:00 [error] 1#1: open() failed, client: {PERSON}\n"
FORMATS = {
    "combined": (PLAIN, ""),
    "more fields": (PLAIN.replace("\n", ' 0.004 "203.0.113.1"\n'), ""),
    "vhost": (line("/a?q=1", host="example.com:443"), "example.com"),
    "vhost without port": (line("/a?q=1", host="example.com"), "example.com"),
    "user": (PLAIN.replace("- - ", "- a b [c "), ""),
    "empty user": (PLAIN.replace("- - ", '- "" '), ""),
    "syslog": ("Mar  1 10:00:00 web nginx: " + PLAIN, ""),
    "zone": (PLAIN.replace("01/Mar/2026:10:00:00 +0000", "28/Feb/2026:23:30:00 -1030"), ""),
    "absolute": (line("http://example.com/a?q=1"), "example.com"),
    "apache quotes": (PLAIN.replace('"-"', r'"a\" \"b\\"'), ""),
    "nginx bytes": (line(r"/\x61?q=1"), ""),
    "iis": (IIS + IIS_ROW, ""),
    "cloudfront": (CLOUDFRONT, "example.com"),
    "alb": (ALB, "example.com"),
    "caddy": (caddy(), "example.com"),
    "caddy milliseconds": (caddy(ts=1772359200500), "example.com"),
    "classic balancer": (ALB.removeprefix("https "), "example.com"),
    "cloudflare quoted": (
        cloudflare(EdgeStartTimestamp=str(1772359200 * 10**9), EdgeResponseStatus="200"),
        "example.com",
    ),
    "nginx json": (
        as_json(
            time_local="01/Mar/2026:10:00:00 +0000",
            remote_addr=REAL,
            request="GET /a?q=1 HTTP/2.0",
            status="200",
            http_user_agent=GOOGLEBOT,
            http_x_forwarded_for="",
            request_time="0.003",
        ),
        "",
    ),
    "nginx json in parts": (
        as_json(
            msec="1772359200.123",
            remote_addr=REAL,
            uri="/a",
            args="q=1",
            status=200,
            http_host="example.com",
            http_user_agent=GOOGLEBOT,
        ),
        "example.com",
    ),
    "traefik": (
        as_json(
            ClientAddr=REAL,
            DownstreamStatus=200,
            OriginStatus=0,
            RequestHost="example.com",
            RequestMethod="GET",
            RequestPath="/a?q=1",
            StartUTC="2026-03-01T10:00:00.123456789Z",
            time="2026-03-01T10:01:00Z",
            **{"request_User-Agent": GOOGLEBOT},
        ),
        "example.com",
    ),
    "vercel": (VERCEL, "example.com"),
    "google cloud": (
        as_json(
            timestamp="2026-03-01T10:00:00.5Z",
            httpRequest={
                "requestUrl": "https://example.com/a?q=1",
                "status": 200,
                "userAgent": GOOGLEBOT,
                "remoteIp": REAL,
            },
        ),
        "example.com",
    ),
    "docker": (as_json(log=PLAIN, stream="stdout", time="2026-03-01T10:05:00Z"), ""),
    "docker with json": (as_json(log=caddy(), stream="stderr"), "example.com"),
    "docker compose": ("web-1  | " + caddy(), "example.com"),
    "cloudflare": (cloudflare(), "example.com"),
    "cloudflare rfc3339": (cloudflare(EdgeStartTimestamp="2026-03-01T11:00:00+01:00"), "example.com"),
}


@pytest.mark.parametrize("text, host", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_request(text, host):
    log, requests = read(text)
    assert requests == [(text.count("\n"), "Googlebot", host, REAL, TEN, "GET", "/a?q=1", "200")]
    assert (log.lines, log.unreadable, is_log(text.encode())) == (1, 0, True)


@pytest.mark.parametrize("text", [text for text, _ in FORMATS.values()], ids=FORMATS)
def test_a_visitor_is_counted_and_dropped(text):
    log, requests = read(text.replace(GOOGLEBOT, BROWSER).replace("Googlebot", "Firefox"))
    assert (log.lines, log.unreadable, requests) == (1, 0, [])


@pytest.mark.parametrize("batch", [50, 1 << 18])
def test_mixed_formats_keep_their_order(monkeypatch, batch):
    monkeypatch.setattr(lines, "_BATCH", batch)
    log, requests = read("".join(text for text, _ in FORMATS.values()) * 2 + "\n" + caddy(""))
    numbers = [request[0] for request in requests]
    assert (len(numbers), log.unreadable, numbers) == (2 * len(FORMATS), 0, sorted(numbers))


def test_fields_may_change_in_the_middle():
    other = "#Fields: sc-status cs(User-Agent) cs-uri-stem cs-host date time\n404 GPTBot/1 /b x.org 2026-03-01 10:00"
    assert [request[1:] for request in read(IIS + IIS_ROW + other)[1]][1:] == [
        ("GPTBot", "x.org", "", TEN, "GET", "/b", "404")
    ]


@pytest.mark.parametrize(
    "logged, url",
    [
        (r"/caf\xc3\xa9", "/caf%C3%A9"),
        ("/café", "/caf%C3%A9"),
        ("/caf%c3%a9", "/caf%C3%A9"),
        (r"/a\"b\\x41\t", '/a"b\\x41%09'),
        (r"/a\x22b\x5C", '/a"b\\'),
        ("/a b", "/a%20b"),
        ("*", ""),
    ],
)
def test_a_url_is_read_as_it_was_sent(logged, url):
    assert read(line(logged))[1][0][6] == url


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: bytes(2 << 20) + text.encode(),
        lambda text: text.rstrip().encode(),
        lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
    ],
)
def test_however_it_is_saved_or_piped(project, save):
    text = IIS + IIS_ROW + pages(3)
    expected = report(site(project, text))["crawlers"]
    assert report(site(project, save(text)))["crawlers"] == expected
    assert project.run("logs", "-", "--format=json", stdin=save(text)).json["crawlers"] == expected


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "access.log is empty"),
        (COMMON, "common format, which has no user agent"),
        (ERROR, "from an error log"),
        (f"[Sun Mar 01 10:00:00.1 2026] [core:error] [client {PERSON}:1] x\n", "from an error log"),
        (caddy(logger="http.log.error.log0"), "from an error log"),
        (PLAIN + "junk\n" * 2, "2 of 3 lines in access.log cannot be read, such as line 2"),
        (line(agent=BROWSER) * 9 + f"junk {GOOGLEBOT}\n" * 4, "4 of 13 lines"),
        (
            PLAIN + PLAIN.replace('"-"', '"example.com" "-"') * 2,
            "user agent is not in the expected field; give",
        ),
        (PLAIN.replace('"-"', '"example.com" "https://example.com/"'), "not in the expected field"),
        (PLAIN + line(agent="-") * 2, "no user agent on 2 of 3 lines"),
        (as_json(when=1772359200, path="/", status=200, ua=GOOGLEBOT), "no usual key for the time"),
        (f"[{caddy().strip()},{caddy().strip()}]", "jq -c"),
        (IIS_ROW, "needs its #Fields line"),
        (IIS.replace("cs(User-Agent)", "cs(Referer)") + IIS_ROW, "has no field for the user agent"),
        (IIS + IIS_ROW[:40], "does not fit the #Fields line"),
        (IIS + IIS_ROW.replace(" 200", " ok"), "does not fit the #Fields line"),
        (cloudflare(ClientRequestUserAgent=None), "has no user agent on 1 of 1 line"),
        ('{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}', "goes after --ranges"),
        ("User-agent: *\n", "goes after --robots"),
        (PLAIN.replace("01/Mar", "31/Feb") + PLAIN.replace("Mar", "Mrz"), "not in the combined"),
        (
            caddy(ts=-1) + caddy(ts="soon") + caddy(status="ok") + caddy(request=[]),
            "time, URL or status is not valid",
        ),
        (as_json(time=1772359200, request="id-7", path="/", status=403, ua=GOOGLEBOT), "URL or status"),
        (
            as_json(time=1772359200, url="/", status=403, agent="beat", b=GOOGLEBOT),
            "not in the expected field",
        ),
        (PLAIN.replace('"-"', '"-" "MISS"'), "not in the expected field"),
        (ALB.replace("2026", "0001") + '{"a":' * 5000, "--log-format"),
        (gzip.compress(pages(99).encode(), mtime=0)[:-30], "gzip file that is cut off"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-8] + b"12345678", "damaged gzip file"),
        (bz2.compress(PLAIN.encode()), "bzcat FILE | robots-lint logs -"),
        (PLAIN.encode("utf-16")[:-1], "not valid UTF-16"),
        (PLAIN + "x" * (lines.LONGEST_LINE + 1), "access.log:2: the line is longer than 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_cause_and_no_visitor(project, content, cause):
    error = site(project, content).error("logs", "access.log")
    assert cause in error and PERSON not in error


def test_apaches_json_and_a_method_in_lower_case():
    apache = as_json(time="[01/Mar/2026:10:00:00 +0000]", method="get", url="/", status="403", ua=GOOGLEBOT)
    [request] = Log("").read_lines([apache])
    assert (request.minute, request.method) == (TEN, "GET")


def test_other_output_among_the_requests_refuses_nothing():
    log, requests = read(
        ERROR * 5 + as_json(source="build", message="done", timestamp=1772359200500) * 5 + PLAIN
    )
    assert (len(requests), log.unreadable) == (1, 10)


def test_a_request_that_vercel_repeats_counts_once():
    first, second = (VERCEL.replace("{", f'{{"requestId": "{name}", ', 1) for name in ("r1", "r2"))
    assert [request[0] for request in read(first + first + second)[1]] == [1, 3]


@pytest.mark.parametrize(
    "fields",
    [
        {"remote_addr": "10.0.0.7", "http_x_forwarded_for": f"{REAL}, 10.0.0.8"},
        {"remote_addr": "10.0.0.7", "http_x_forwarded_for": "10.0.0.8", "http_cf_connecting_ip": REAL},
        {"ClientAddr": "10.0.0.7:4000", "ClientHost": REAL},
        {"request": {"remote_ip": "10.0.0.7", "headers": {"X-Forwarded-For": [REAL, "10.0.0.8"]}}},
    ],
)
def test_the_forwarded_address_in_json(project, fields):
    site(project, as_json(ts=1772359200, uri="/", status=200, user_agent=GOOGLEBOT, **fields))
    assert report(project, "--ranges=googlebot.json")["crawlers"][0]["verified"] == 1


def test_an_endless_line_is_refused_early():
    stream = io.BytesIO(b"x" * 10 * lines.LONGEST_LINE)
    with pytest.raises(InputError, match="the limit"):
        list(Log("a").read(stream))
    assert stream.tell() < 2 * lines.LONGEST_LINE


def test_unreadable_lines_are_counted(project):
    result = report(site(project, PLAIN + "junk\n\n" + COMMON * 9 + PLAIN * 10 + PLAIN[:50]))
    assert (result["lines"], result["unreadable"]) == (22, 11)
    assert (
        "11 of 22 lines in access.log cannot be read, such as line 4: it is in the common"
        in result["notes"][0]
    )


@pytest.mark.parametrize(
    "header, token",
    [
        (BROWSER, ""),
        ("curl/8.5.0", ""),
        ("-", None),
        ("https://example.com/bot", None),
        ("www.example.com", None),
        ("Amazon CloudFront", None),
        ("Mozilla/5.0 (Linux; Android 10; CUBOT_X30) Chrome/120.0", ""),
        (f"{PERSON} (+http://example.com)", ""),
        ("Googlebot-Image/1.0", "Googlebot-Image"),
        ("DoCoMo/2.0 (compatible; Googlebot-Mobile/2.1)", "Googlebot"),
        ("facebookexternalhit/1.1", "facebookexternalhit"),
        ("Mozilla/5.0 (compatible; NewBot/7.0)", "NewBot"),
        ("Mozilla/5.0 (compatible; Gatherer/1; +https://example.com/g)", "Gatherer"),
    ],
)
def test_who_is_a_crawler(header, token):
    assert crawler_named(header) == token


def test_a_log_is_a_list_of_what_crawlers_got():
    log = line("/a") + line("/b", 404) + line("/c", agent=BROWSER) + line("/d", method="POST")
    log += line("/e", 304, host="example.com:443")
    assert list(crawled_urls(io.BytesIO(log.encode()), "a")) == [(1, "/a"), (5, "https://example.com/e")]


def test_other_lists_are_no_logs():
    assert not any(
        map(is_log, [b"", b"/a\n/b\n", b"url,clicks\nhttps://example.com/,3\n", b"<urlset/>", b"\xff"])
    )
    assert is_log(COMMON.encode())  # so that the message names the missing field


def test_one_minute_in_two_zones():
    _, requests = read(
        PLAIN + PLAIN + PLAIN.replace("+0000", "+0100") + line(time="10:61") + line(time="10:01")
    )
    assert [request[4] - TEN for request in requests] == [0, 0, -60, 1]


def test_a_cache_stays_small():
    computed = []
    remember = cached(computed.append, most_bytes=10_000)
    for key in ("a", "a", "x" * 20_000, "b", "a"):
        remember(key)
    assert computed.count("a") == 2


@given(
    st.sampled_from([text for text, _ in FORMATS.values()]), st.integers(0, 300), st.integers(0, 5), st.text()
)
def test_a_damaged_line_is_read_or_counted(text, start, length, noise):
    log, requests = read(PLAIN * 30 + text[:start] + noise + text[start + length :])
    assert len(requests) + log.unreadable <= log.lines
    assert all(url.isascii() and len(status) == 3 for *_, url, status in requests)
