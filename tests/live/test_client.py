"""How /robots.txt is asked for, and how each fault of a server ends."""

import gzip
import socket
import ssl
import subprocess
import sys
import threading
import tracemalloc
from urllib.parse import quote

import pytest
import trustme

from robots_lint.live import client
from robots_lint.reporters import FORMATS
from tests.live.server import (
    ENDLESS_BODY,
    GZIP_BOMB,
    OK,
    TRICKLED_BODY,
    TRICKLED_HEADERS,
    in_turn,
    moved,
    raw,
    reply,
    reset,
    text,
)
from tests.support import CLOSED, CLOSED_ADMIN, ROOT, runner_commands

ROBOTS = "/robots.txt"
SOUND = {ROBOTS: CLOSED_ADMIN}
SECRET = "Zq7_xK9*mW2/vB5+nR8tY3uL6"


def check(project, url, *argv):
    return project.run("--url", url, "--pages=0", *argv)


def test_without_an_address_nothing_of_the_network_is_loaded(project):
    project.lay({"robots.txt": CLOSED_ADMIN, "r.txt": "HTTP/2 200\n\n" + CLOSED_ADMIN})
    program = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
# To import one now fails, also where coverage has loaded it.
sys.modules.update(dict.fromkeys(["urllib3", "socket", "ssl", "http.client", "urllib.request"]))
from robots_lint.cli import main
for argv in ("", "--response r.txt", "test robots.txt /", "crawlers robots.txt", "diff robots.txt robots.txt"):
    assert main(argv.split()) == 0
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_config_gives_no_address(project, serve, monkeypatch):
    server = serve(SOUND)
    monkeypatch.setenv("ROBOTS_LINT_HEADERS", "not even read")
    project.write("robots.txt", f"{CLOSED_ADMIN}Sitemap: {server.url}/sitemap.xml\n")
    project.write("robots-lint.toml", f'site = "{server.url}"')
    assert project.run("--fail-on=never").code == 0
    project.write("robots-lint.toml", f'url = "{server.url}"')
    assert '"url"' in project.error()
    assert server.seen == []


def test_it_asks_under_its_own_name(project, serve):
    server = serve(SOUND)
    assert check(project, server.url).code == 0
    check(project, server.url + ROBOTS, "--header=User-Agent: Googlebot", "--header=X-Shop: café")
    own, other = server.seen
    assert (own.method, own.target, own.headers["user-agent"][:12]) == ("GET", ROBOTS, "robots-lint/")
    assert "*/*" in own.headers["accept"]
    assert (other.headers["user-agent"], other.headers["x-shop"].encode("latin-1").decode()) == (
        "Googlebot",
        "café",
    )


def test_secrets_go_to_the_origin_alone(project, serve, monkeypatch):
    first, other = serve({}), serve({})
    first.routes = {ROBOTS: moved("/a?x=1"), "/a": moved(other.url + "/b?key=three"), "/c.txt": CLOSED_ADMIN}
    other.routes = {"/b": moved(first.url + "/c.txt?key=three")}
    monkeypatch.setenv("ROBOTS_LINT_HEADERS", "\r\nX-B: two\r\n")
    assert check(project, first.url.replace("//", "//me:pw@") + "?key=three", "--header=x-a: one").code == 0
    assert [seen.target for seen in first.seen] == [
        ROBOTS + "?key=three",
        "/a?x=1&key=three",
        "/c.txt?key=three",
    ]
    for seen in first.seen:
        assert [seen.headers[name] for name in ("x-a", "x-b", "authorization")] == [
            "one",
            "two",
            "Basic bWU6cHc=",
        ]
    [seen] = other.seen
    assert (seen.target, {"x-a", "x-b", "authorization"} & seen.headers.keys()) == ("/b", set())


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("way", ["header", "cookie", "query", "password"])
def test_a_secret_that_comes_back_is_shown_nowhere(project, serve, name, way):
    escaped = quote(SECRET, safe="")
    sent = SECRET if way in ("header", "cookie") else escaped
    echo = f"User-agent: *\nDisallow: {SECRET}\n{'x' * 60} {sent} {'y' * 60}\nSitemap: /{sent}\n"
    server = serve(
        {ROBOTS: in_turn(text(echo), moved(f"/login?next={sent}"), moved(f"x:{sent}")), "*": "<p>"}
    )
    argv = {
        "header": [server.url, f"--header=Authorization: Bearer {SECRET}"],
        "cookie": [server.url, f"--header=Cookie: a=b; key={SECRET}"],
        "query": [f"{server.url}/?key={escaped}"],
        "password": [server.url.replace("//", f"//me:{escaped}@")],
    }[way]
    for code in (1, 1, 2):
        result = check(project, *argv, f"--format={name}", "--report=json=out.json")
        shown = (result.out + result.err + project.read("out.json")).replace("\\", "")
        assert result.code == code
        assert not any(secret[at : at + 8] in shown for secret in (SECRET, escaped) for at in range(17))


@pytest.mark.parametrize("safe", ["", "/"])
def test_a_secret_that_comes_back_percent_encoded_is_masked(project, serve, safe):
    url = serve({ROBOTS: moved("/login/" + quote("a+b/c=d e", safe)), "*": "<p>"}).url
    assert '"/login/*********' in check(project, url, "--header=x-a: a+b/c=d e").out


def test_masking_changes_no_verdict_and_no_key(project, serve):
    url = serve({ROBOTS: "User-agent: *\nDisallow: /findings\n"}).url
    claim = "--expect=/findings must be allowed for Googlebot"
    report = check(project, url, "--header=x-a: findings", "--header=x-b: ab", claim, "--format=json").json
    assert report["findings"][0]["message"].startswith("/******** must be allowed")


@pytest.mark.parametrize(
    "argv",
    [
        ["--heder=x: hunter2"],
        ["-H", "x: hunter2"],
        ["--header", "x:", "hunter2"],
        ["--header", "x", "hunter2"],
        ["--header", "Authorization:Bearer", "hunter2"],
        ["--header=Cookie:a=1;", "b=hunter2"],
        ["http://me:hunter2@127.0.0.1/"],
    ],
)
def test_a_mistyped_command_shows_no_secret(project, serve, argv):
    assert "hunter2" not in project.error("--url", serve(SOUND).url, *argv)


@pytest.mark.parametrize("name", FORMATS)
def test_what_a_server_sends_stays_text(project, serve, name):
    hostile = "\x1b[2J##[error]<script>"
    server = serve(
        {ROBOTS: in_turn(text(f"{CLOSED_ADMIN}::error::{hostile}\n"), moved(f"/login/{hostile}")), "*": "<p>"}
    )
    for _ in range(2):
        out = check(project, server.url, f"--format={name}").out
        assert "2J" in out and "\x1b" not in out and "##[" not in out
        assert all("title" in properties for _, properties, _ in runner_commands(out))
        assert name not in ("markdown", "junit") or "<script>" not in out


def test_five_redirects_are_followed_and_no_more(project, serve):
    hops = {f"/{number}": moved(f"/{number + 1}") for number in range(1, 5)}
    server = serve({ROBOTS: moved("/1"), **hops, "/5": text(CLOSED_ADMIN)})
    assert check(project, server.url).code == 0
    server.routes |= {"/5": moved("/6"), "/6": text(CLOSED_ADMIN)}
    assert "redirects 6 times" in check(project, server.url).out
    assert "/6" not in server.paths


def test_a_public_site_cannot_send_the_check_to_a_private_address(project, serve, serve_publicly):
    inside = serve(SOUND)
    proxy = serve_publicly(
        {"http://shop.example/robots.txt": moved("http://www.shop.example/robots.txt"), **SOUND}
    )
    assert check(project, "http://shop.example").code == 0
    proxy.routes[ROBOTS] = moved(inside.url + ROBOTS)
    assert "private address" in project.error("--url=http://shop.example")
    assert inside.seen == []


def test_proxies(project, serve, monkeypatch):
    proxy, own = serve({**SOUND, "*": reply(status=403)}), serve(SOUND)
    monkeypatch.setenv("all_proxy", proxy.url.replace("http://", "me:p%40@"))
    assert check(project, "http://shop.example").code == check(project, own.url).code == 0
    [seen] = proxy.seen
    assert (seen.target, seen.headers["proxy-authorization"]) == (
        "http://shop.example/robots.txt",
        "Basic bWU6cEA=",
    )
    assert "the proxy" in project.error("--url=https://shop.example", "--header=x-a: one")
    assert (proxy.seen[1].method, "x-a" in proxy.seen[1].headers) == ("CONNECT", False)
    monkeypatch.setenv("no_proxy", "shop.example")
    assert "host name is not found" in project.error("--url=http://shop.example")
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1")
    assert "proxy variable" in project.error("--url=http://other.example")


@pytest.mark.parametrize(
    ("route", "words"),
    [
        (reset, "reset or closed the connection"),
        (raw(b""), "reset or closed the connection"),
        (raw(b"SSH-2.0\r\n"), "not valid HTTP"),
        (raw(OK + b"content-length: 900\r\n\r\nUser-agent: *\n"), "cut short"),
        (raw(OK + b"transfer-encoding: chunked\r\n\r\n2\r\nUs\r\n"), "cut short"),
        (raw(OK, b"x-more: a\r\n"), "not valid HTTP"),
        (text("plain", content_encoding="gzip"), "not compressed as"),
        (text("User-agent: *", 206), "answers 206"),
        (moved("file:///robots.txt"), "not an http or https URL"),
        (moved("http://[/"), "not an http or https URL"),
        (moved("http://gone.example/"), "host name is not found"),
    ],
)
def test_no_answer_exits_with_2(project, serve, route, words):
    assert words in project.error("--url", serve({ROBOTS: route}).url)


def test_a_refusal(project, serve):
    assert "connection refused; check that the site runs" in project.error(
        "--url", serve({}, listening=False).url
    )


@pytest.mark.parametrize(
    "route", [TRICKLED_BODY, TRICKLED_HEADERS, raw(b"", b"HTTP/1.1 100 Go on\r\n\r\n", 0.02)]
)
def test_a_trickle_ends_at_the_limit_for_a_request(project, serve, monkeypatch, route):
    monkeypatch.setattr(client, "REQUEST_SECONDS", 0.15)
    assert "no complete answer came within 0.15 seconds" in project.error("--url", serve({ROBOTS: route}).url)


def test_the_limit_for_a_run(project, serve, monkeypatch):
    monkeypatch.setattr(client, "RUN_SECONDS", 0.15)
    assert "limit of 0.15 seconds" in check(project, serve({ROBOTS: TRICKLED_BODY}).url).err


@pytest.mark.parametrize("route", [ENDLESS_BODY, GZIP_BOMB])
def test_a_body_is_read_only_up_to_the_limit(project, serve, route):
    tracemalloc.start()
    try:
        assert "10 MiB" in project.error("--url", serve({ROBOTS: route}).url)
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()


def test_a_redirect_loop(project, serve):
    result = check(project, serve({ROBOTS: moved(ROBOTS)}).url)
    assert (result.code, "redirects in a loop" in result.out) == (1, True)


@pytest.mark.parametrize(
    "route",
    [
        text(gzip.compress(CLOSED_ADMIN.encode()), content_encoding="gzip"),
        raw(b"HTTP/1.1 103 Early Hints\r\nlink: </a.css>\r\n\r\n" + OK + b"\r\n" + CLOSED_ADMIN.encode()),
        moved("/é b.txt".encode().decode("latin-1")),
    ],
)
def test_sound_answers_of_other_shapes(project, serve, route):
    url = serve({ROBOTS: route, "/%C3%A9%20b.txt": CLOSED_ADMIN}).url
    assert check(project, url, "--expect=/admin must be blocked for *").code == 0


@pytest.mark.parametrize("status", [429, 503])
def test_it_backs_off_and_a_lasting_refusal_fails(project, serve, monkeypatch, status):
    server = serve({ROBOTS: in_turn(reply(status=status, retry_after="soon"), text(CLOSED_ADMIN))})
    assert (check(project, server.url).code, len(server.seen)) == (0, 2)
    for retry_after, tries in ((0, 3), (3600, 1)):
        server = serve({ROBOTS: reply(status=status, retry_after=retry_after)})
        result = check(project, server.url)
        assert (result.code, f"answers {status}" in result.out, len(server.seen)) == (1, True, tries)


def test_retry_after_is_obeyed(project, serve):
    server = serve({ROBOTS: in_turn(reply(status=429, retry_after=1), text(CLOSED_ADMIN))})
    assert check(project, server.url).code == 0
    assert server.seen[1].time - server.seen[0].time >= 1


def test_wait_outlasts_a_start(project, serve):
    starting = [reset, reset, *(reply(status=status) for status in (502, 503, 504))]
    server = serve({ROBOTS: in_turn(*starting, text(CLOSED_ADMIN))}, listening=False)
    threading.Timer(0.2, server.listen).start()
    assert check(project, server.url.replace("127.0.0.1", "localhost"), "--wait=60").code == 0


def test_wait_finds_an_app_that_listens_on_ipv6_alone(project, serve, monkeypatch):
    try:
        server = serve({ROBOTS: CLOSED_ADMIN}, listening=False, host="::1")
    except OSError:
        pytest.skip("this machine has no IPv6")
    port = server.socket.getsockname()[1]
    both = [(socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")]
    found = [(family, socket.SOCK_STREAM, 0, "", (host, port)) for family, host in both]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: found)
    with socket.socket() as held:  # so that the port refuses on IPv4, and is no other program's
        held.bind(("127.0.0.1", port))
        threading.Timer(0.2, server.listen).start()
        assert check(project, f"http://localhost:{port}", "--wait=60").code == 0


def test_wait_ends_and_judges_the_last_answer(project, serve):
    assert "answers 502" in check(project, serve({ROBOTS: reply(status=502)}).url, "--wait=1").out
    for route, code in ((reply(status=500), 1), (text(CLOSED), 1), (raw(b"SSH-2.0\r\n"), 2)):
        server = serve({ROBOTS: route})
        assert (check(project, server.url, "--wait=60").code, len(server.seen) <= 2) == (code, True)


def test_tls(project, serve, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    url = serve(SOUND, tls=context).url
    assert "certificate is not valid" in project.error("--url", url, "--wait=60")
    monkeypatch.setenv("SSL_CERT_FILE", str(project.write("ca.pem", authority.cert_pem.bytes())))
    assert check(project, url).code == 0
    assert "mismatch" in project.error("--url", url.replace("127.0.0.1", "localhost"))
    plain = serve(SOUND).url.replace("http:", "https:")
    assert "check that the port serves https" in project.error("--url", plain)
