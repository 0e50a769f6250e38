import random
from urllib.parse import urljoin

import pytest

from robots_lint.protocol.urls import split_url
from robots_lint.site.model import Url
from robots_lint.site.references import BaseUrl, srcset


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("c.css", ("", "/a/b/c.css")),
        ("./c", ("", "/a/b/c")),
        ("../c", ("", "/a/c")),
        ("..", ("", "/a/")),
        ("../../../../etc/passwd", ("", "/etc/passwd")),
        ("/x/../../y", ("", "/y")),
        ("x//y", ("", "/a/b/x//y")),
        ("..\\c?d\\e", ("", "/a/c?d\\e")),
        ("?q=1#top", ("", "/a/b/page.html?q=1")),
        (" /x\n/y \t", ("", "/x/y")),
        ("/é b%2f", ("", "/%C3%A9%20b%2F")),
        ("/a:b", ("", "/a:b")),
        ("x/a:b", ("", "/a/b/x/a:b")),
        ("HTTPS://Example.COM:443?q", ("https://example.com", "/?q")),
        ("//cdn.example.com/x", ("//cdn.example.com", "/x")),
        ("%2e%2e/c", ("", "/a/c")),
        ("/x/%2e/.%2E", ("", "/")),
        ("/%2ex", ("", "/%2Ex")),
        ("c #top", ("", "/a/b/c%20")),
        ("https:c", ("", "/a/b/c")),
        ("https:/example.com/c", ("", "/example.com/c")),
        ("http:/example.com/c", ("http://example.com", "/c")),
        ("//u:p@EX%41MPLE.com:0443/", ("//example.com", "/")),
        ("//example.com:0/", ("//example.com:0", "/")),
        ("//example.com:65536/", None),
        ("//example.com%2Fa/", None),
        *((text, None) for text in ("", "#top", "mailto:a@b", "data:,x", "javascript:go()", "https://a b/")),
    ],
)
def test_references_resolve_as_in_a_browser(reference, expected):
    assert BaseUrl(Url("", "/a/b/page.html")).resolve(reference) == expected


def test_a_reference_is_escaped_as_the_matcher_escapes_a_url():
    for char in "\"'<>^`{}| é":
        path = f"/a{char}b?c{char}d"
        assert BaseUrl(Url("", "/")).resolve(path).path == split_url(path)[1]


def test_plain_references_agree_with_urljoin_and_none_is_lost_for_having_been_seen():
    rng, seen, found, expected = random.Random(0), {}, set(), set()
    for _ in range(2000):
        page = "/" + "".join(rng.choices(["a/", "b/"], k=rng.randint(0, 4))) + rng.choice(["", "p.html"])
        steps = rng.choices(["../", "./", "a/", "c/"], k=rng.randint(0, 4))
        reference = rng.choice(["", "/"]) + "".join(steps) + rng.choice(["x", "?q", "y/"])
        path = urljoin("https://h" + page, reference).removeprefix("https://h")
        assert BaseUrl(Url("", page)).resolve(reference).path == path
        expected.add(path)
        found |= {url.path for url in BaseUrl(Url("", page)).resolve_new({reference}, seen)}
        assert found == expected


@pytest.mark.parametrize(
    ("value", "urls"),
    [
        ("a.png", ["a.png"]),
        (" a.png 1x,b.png 2x , ", ["a.png", "b.png"]),
        ("a.png, b.png 640w", ["a.png", "b.png"]),
        ("/w_1,h_2/a.png 1x,\n/w_2,h_4/a.png 2x", ["/w_1,h_2/a.png", "/w_2,h_4/a.png"]),
        (" , ", []),
    ],
)
def test_srcset(value, urls):
    assert srcset(value) == urls
