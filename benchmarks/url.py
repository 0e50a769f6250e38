"""Measure a whole `--url` run against curl fetching the same URLs, on a server that waits before each answer.

    python benchmarks/url.py

Needs what run.py needs, and curl 7.68 or newer. These are times on the clock, so keep the machine idle.
"""

import random
import statistics
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from run import COMMAND, WORDS, as_file, at_most, make_rules, run
from site_dir import ORIGIN, make_page

DELAY = 0.05
PAGES = 50
ROUNDS = 3
TYPES = {"txt": "text/plain", "xml": "application/xml", "css": "text/css", "js": "text/javascript"}


def make_site(rng):
    """Pages of 50 kB, and a sitemap that lists ten times as many as a plain run reads."""
    paths = [f"{'/'.join(rng.sample(WORDS, 2))}/page-{number}/" for number in range(10 * PAGES)]
    files = {f"/en/{path}": make_page("en", path, paths, rng) for path in paths}
    urls = "".join(f"<url><loc>{ORIGIN}{path}</loc></url>\n" for path in files)
    files["/"] = make_page("en", "", paths, rng)
    files["/sitemap.xml"] = f"<urlset>\n{urls}</urlset>\n"
    files["/robots.txt"] = as_file(make_rules(40, rng)) + f"\nSitemap: {ORIGIN}/sitemap.xml\n"
    files["/assets/main.css"] = files["/assets/main.js"] = "/* text */\n" * 5000
    return {path: text.encode() for path, text in files.items()}


class SlowSite(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.asked.append(self.path)
        time.sleep(DELAY)
        body = self.server.files.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", TYPES.get(self.path.rpartition(".")[2], "text/html"))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def on_the_clock(*argv, cwd):
    start = time.perf_counter()
    run(*argv, cwd=cwd, codes=(0,))
    return time.perf_counter() - start


def measure(server, folder):
    url = f"http://127.0.0.1:{server.server_port}"
    ours, curls = [], []
    for _ in range(ROUNDS):
        server.asked = []
        ours.append(on_the_clock(COMMAND, "--url", url, f"--pages={PAGES}", cwd=folder))
        urls = [url + path for path in server.asked]
        assert len(urls) > PAGES
        parallel = ("--parallel", "--parallel-immediate", "--parallel-max", "4")
        curls.append(on_the_clock("curl", "--silent", "--noproxy", "*", *parallel, *urls, cwd=folder))
    usual = statistics.median(ours)
    at_most(f"--url / curl, {PAGES} pages, {len(urls)} requests", (usual, statistics.median(curls)), 1.6)
    server.asked = []
    larger = on_the_clock(COMMAND, "--url", url, f"--pages={10 * PAGES}", cwd=folder)
    assert len(server.asked) > 10 * PAGES
    at_most(f"--url, {10 * PAGES} pages / {PAGES}", (larger, usual), 12)


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowSite) as site, tempfile.TemporaryDirectory() as name:
        site.files = make_site(random.Random(0))
        threading.Thread(target=site.serve_forever, daemon=True).start()
        measure(site, name)
        site.shutdown()
