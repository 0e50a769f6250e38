import gzip
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots_lint.errors import InputError
from robots_lint.live.response import read_response

BODY = b"User-agent: *\nDisallow: /admin\n"
PLAIN = b"content-type: text/plain"
SIZED = b"Content-Length: %d" % len(BODY)
GZIP = b"Content-Encoding: gzip"


def block(status, *headers):
    return b"\r\n".join([b"HTTP/" + status, *headers, b"", b""])


OK = block(b"1.1 200 OK", PLAIN, SIZED)
MOVED = block(b"1.1 301 Moved Permanently", b"Content-Length: 169", b"Location: https://www.a.com/robots.txt")
TUNNEL = block(b"1.1 200 Connection established")
CHUNKED = block(b"1.1 200 OK", b"Transfer-Encoding: chunked", b"Trailer: X-Sum, Server-Timing")
WHOLE = {
    "HTTP/1.0": block(b"1.0 200 OK") + BODY,
    "HTTP/2": block(b"2 200 ", PLAIN) + BODY,
    "HTTP/3": block(b"3 200", PLAIN) + BODY,
    "interim": block(b"1.1 100 Continue") + block(b"2 103 ", b"link: </a.css>") + OK + BODY,
    "upgrade": block(b"1.1 101 Switching Protocols", b"Upgrade: h2c") + OK + BODY,
    "proxy": TUNNEL + MOVED + TUNNEL + OK + BODY,
    "plain proxy": block(b"1.1 200 OK", b"Content-Length: 0") + OK + BODY,
    "passwords": block(b"1.1 407 Who") + TUNNEL + block(b"1.1 401 Who") + OK + BODY,
    "five redirects": MOVED * 5 + OK + BODY,
    "trailers": CHUNKED + BODY + b"x-sum: 1\r\nServer-Timing: a;dur=2\r\n",
    "promised trailers": CHUNKED + BODY,
    "gzip": block(b"2 200 ", GZIP) + gzip.compress(BODY, mtime=0),
    "--compressed": block(b"2 200 ", b"content-encoding: br", b"content-length: 99") + BODY,
    "no compression": block(b"2 200 ", b"content-encoding: UTF-8", SIZED) + BODY,
    "folded header": block(b"1.1 200 OK", b"X: a", b" Content-Length: 99") + BODY,
    "mark and blank line": b"\xef\xbb\xbf\r\n" + OK + BODY,
    "UTF-16": (OK + BODY).decode().encode("utf-16"),
}


@pytest.mark.parametrize("data", WHOLE.values(), ids=WHOLE)
def test_finds_the_body(data):
    response = read_response(data, "r")
    assert (response.last.status, response.body) == (200, BODY)
    assert response.head[slice(*response.last.span)].split()[1] == b"200"


def test_changed_line_ends_are_no_cut():
    crlf = BODY.replace(b"\n", b"\r\n")
    sent = block(b"1.1 200 OK", b"Content-Length: %d" % len(crlf)) + crlf
    for data in (sent.replace(b"\r", b""), sent.replace(b"\n", b"\r\n"), OK + crlf):
        assert read_response(data, "r").body.split() == BODY.split()


def test_a_trailer_in_the_last_line():
    assert read_response(CHUNKED + BODY.strip() + b"X-Sum: 1\r\n", "r").body == BODY.strip()


@pytest.mark.parametrize("header", [PLAIN, b"content-length: %d" % len(OK + BODY)])
def test_a_body_may_look_like_a_response(header):
    assert read_response(block(b"2 200 ", header) + OK + BODY, "r").body == OK + BODY


@pytest.mark.parametrize("data", [block(b"2 204 "), block(b"2 200 ", b"content-length: 0")])
def test_an_empty_file(data):
    assert read_response(data, "r").body == b""


def test_only_the_first_try_counts():
    assert read_response(block(b"2 503 ") + OK + BODY, "r").last.status == 503


REFUSED = {
    "is empty": b"\r\n",
    'starts with "User-agent: *", not with a status line': BODY,
    'starts with "HTTP/2 2000"': b"HTTP/2 2000\n\n",
    "no empty line ends its headers": MOVED + OK[:-4],
    'r:5: the response ends at a redirect to "https://www.a.com/robots.txt"': MOVED * 2 + b"<p>Moved",
    "ends before the site's answer": MOVED + TUNNEL,
    "r:1: the response ends before": block(b"2 103 "),
    "proxy that wants a password": block(b"1.1 407 Who"),
    "--range": block(b"2 206 ") + BODY,
    "conditional": block(b"2 304 "),
    "not -I": OK,
    "has no body": block(b"2 200 ", PLAIN),
    "cut short, with 30 of the 31 bytes": OK + BODY[:-1],
    "cut short, with 20 of": (OK + BODY[:20]).replace(b"\r", b""),
    "give curl one URL": (OK + BODY) * 2,
    "--raw": CHUNKED + b"1f\r\n" + BODY + b"\r\n0\r\n\r\n",
    "damaged gzip": block(b"2 200 ", GZIP) + gzip.compress(BODY, mtime=0)[:-9],
    'compressed as "deflate"': block(b"2 200 ", b"content-encoding: deflate") + zlib.compress(BODY),
    'compressed as "br"': block(b"2 200 ", b"content-encoding: br") + b"\x0b\x0f\x80" + BODY + b"\x03",
    "not valid UTF-16": (OK + BODY).decode().encode("utf-16")[:-1],
    "r is larger than 10 MiB": OK + b"#" * (10 << 20),
    "body of r is larger than 10 MiB": block(b"2 200 ", GZIP) + gzip.compress(b"#" * (11 << 20), mtime=0),
    "head of r is larger than 1 MiB": MOVED * 20_000,
    "400,000 lines": OK + b"x\n" * 400_001,
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_capture_that_does_not_show_the_file(message):
    with pytest.raises(InputError) as caught:
        read_response(REFUSED[message], "r")
    assert message in str(caught.value)


@given(st.sampled_from([MOVED + TUNNEL + OK + BODY, OK + BODY]), st.integers(1, 250))
def test_no_cut_goes_unseen(data, cut):
    with pytest.raises(InputError):
        read_response(data[:-cut], "r")
