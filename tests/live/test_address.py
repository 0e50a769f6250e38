import pytest

from robots_lint.errors import InputError
from robots_lint.live.address import can_redirect, is_loopback, parse_address, preview_platform

PUBLIC = ["93.184.216.34"]


@pytest.mark.parametrize(
    "private",
    """127.0.0.1 10.0.0.5 172.16.0.1 192.168.1.1 169.254.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1
    fe80::1%eth0 ::ffff:10.0.0.5 localhost intranet wiki.internal printer.local 127.1 0x7f.1""".split(),
)
def test_a_public_site_cannot_redirect_to_a_private_address(private):
    assert not can_redirect(PUBLIC, [private])
    assert not can_redirect(["example.com"], [*PUBLIC, private])
    assert not can_redirect([private, *PUBLIC], [private])
    assert can_redirect([private], PUBLIC) and can_redirect(["127.0.0.1"], [private])


@pytest.mark.parametrize("public", [*PUBLIC, "2606:2800:220:1::1", "::ffff:93.184.216.34", "www.example.com"])
def test_a_public_site_can_redirect_to_another(public):
    assert can_redirect(PUBLIC, [public])


def test_loopback_goes_by_the_name():
    own = ["localhost:3000", "LOCALHOST.", "app.localhost", "127.0.0.2", "[::1]:80", "0.0.0.0"]
    others = ["localhost.example.com", "127.0.0.1.example.com", "10.0.0.5", "localhost@example.com"]
    assert [host for host in own + others if is_loopback(f"http://{host}")] == own


def test_preview_hosts():
    hosts = (
        "a-git-b.vercel.app deploy-preview-7--a.netlify.app 1f3.a.pages.dev a.netlify.app a.pages.dev a.com"
    )
    platforms = [preview_platform(f"https://{host}") for host in hosts.split()]
    assert platforms == ["Vercel", "Netlify", "Cloudflare Pages", None, None, None]


def test_the_parts_of_an_address():
    address = parse_address(" HTTPS://me:p%40ss@Example.com:443/docs/?key=a%20b#top\n", ["X-A:  b: c "])
    assert address[:3] == ("https://example.com", "/docs/", "key=a%20b")
    assert address.headers == {"authorization": "Basic bWU6cEBzcw==", "x-a": "b: c"}
    assert {"p@ss", "p%40ss", "a b", "a%20b", "b: c"} <= set(address.secrets)
    assert parse_address("http://a.com", ["User-Agent: Googlebot", "Host: b.com"]).secrets == []


@pytest.mark.parametrize(
    ("url", "header", "words"),
    [
        ("", "a: b", "is empty"),
        ("me:hunter2@example.com", "a: b", "not an absolute URL"),
        ("ftp://example.com/?hunter2", "a: b", "not an absolute URL"),
        ("http://example.com:hunter2", "a: b", "not an absolute URL"),
        ("http://example.com", "hunter2", "NAME: VALUE"),
        ("http://example.com", "Bearer hunter2: b", "NAME: VALUE"),
        ("http://example.com", "x-bypass: ", "x-bypass has no value"),
        ("http://example.com", "a: hunter2\r\nb: c", "line break"),
    ],
)
def test_an_error_does_not_quote_its_input(url, header, words):
    with pytest.raises(InputError, match=words) as caught:
        parse_address(url, [header])
    assert "hunter2" not in str(caught.value)
