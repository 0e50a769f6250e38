"""Compare what is proved behind nginx, Apache and Caddy with what they answer, on seeded random configs.

    apt-get install nginx-light apache2-bin caddy
    python benchmarks/differential/servers.py [--cases 200] [--seed 0] [SERVER...]

Each case is a folder with public/robots.txt, which blocks /admin, and a config that names robots.txt. The real server
runs on 127.0.0.1. It fails if the claim that /admin is blocked holds, and the server does not send that file.
"""

import argparse
import contextlib
import io
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from http.client import HTTPConnection
from pathlib import Path

from robots_lint.cli import main as robots_lint

RULES, OTHER = "User-agent: *\nDisallow: /admin\n", "User-agent: *\nAllow: /\n"
FILES = {"public/robots.txt": RULES, "public/index.html": "", "public/open.txt": OTHER}


def nginx(rng):
    named = ["= /robots.txt", "/robots.txt", "^~ /robots.txt", r"~ ^/(favicon\.ico|robots\.txt)$"]
    others = ["/", r"~* \.(txt|log)$", r"~ \.php$", "/blog/", r"~ /\.", r"~ ^/(?!robots\.txt)"]
    bodies = [
        *["access_log off;", "allow all;", "try_files $uri =404;", "auth_basic off;", "expires 1d;"] * 2,
        *("deny all;", "return 404;", 'return 200 "x";', "try_files /open.txt =404;", "internal;"),
        *("root ROOT/shared;", "rewrite ^ /open.txt break;", "if ($host != a.com) { return 403; }"),
    ]
    paths = [rng.choice(named), *rng.sample(others, rng.randrange(4))]
    lines = [f"location {path} {{ {rng.choice(bodies)} }}" for path in paths]
    extras = ["deny all;", 'auth_basic "x"; auth_basic_user_file ROOT/none;', "return 503;"]
    lines += [line for line in (*extras, "rewrite ^/robots.txt$ /open.txt;") if rng.random() < 0.08]
    rng.shuffle(lines)
    return "nginx.conf", "\n".join(["server {", "listen 127.0.0.1:PORT;", "root ROOT/public;", *lines, "}"])


def apache(rng):
    tests = ["%{REQUEST_FILENAME} !-f", "%{REQUEST_FILENAME} !-d", "%{HTTP_HOST} ^staging\\.", "%{HTTPS} off"]
    targets = ["open.txt [L]", "- [L]", "- [F]", "index.html [L]", "shared/robots.txt [L]"]
    access = ["Require all denied", "Require all granted", "SetHandler None"]

    def rule():
        conditions = [f"RewriteCond {test}" for test in rng.sample(tests, rng.randrange(3))]
        joined = rng.choice(["\n", "\n", " [OR]\n"]).join(conditions)
        return f"{joined}\nRewriteRule ^robots\\.txt$ {rng.choice(targets)}"

    blocks = [
        rule(),
        rule(),
        f'<Files "robots.txt">\n{rng.choice(access)}\n</Files>',
        "RewriteCond %{REQUEST_URI} !^/robots.txt\nRewriteRule ^a index.html [L]",
        rng.choice(
            ["Redirect gone /robots.txt", "Redirect 301 /old /robots.txt", "Redirect 301 /robots.txt /a"]
        ),
    ]
    return "public/.htaccess", "\n".join(["RewriteEngine On", *rng.sample(blocks, rng.choice([1, 1, 2])), ""])


def caddy(rng):
    steps = ['respond "x"', "file_server", "error 404", "rewrite * /open.txt", "header X-A b"]
    named = [
        f"{rng.choice(['handle', 'route'])} /robots.txt {{\n{rng.choice(steps)}\n}}",
        'respond /robots.txt "x"',
        "rewrite /robots.txt /open.txt",
        "redir /robots.txt /a",
        "header /robots.txt X-A b",
        f"@m {rng.choice(['path', 'not path'])} /robots.txt\nrespond @m 403",
    ]
    others = ["handle {\nfile_server\n}", "handle {\nheader X-B c\n}", "try_files {path} /index.html"]
    lines = [rng.choice(named), "file_server", *rng.sample(others, rng.randrange(2))]
    rng.shuffle(lines)
    return "Caddyfile", "\n".join(["http://:PORT {", "bind 127.0.0.1", "root * ROOT/public", *lines, "}", ""])


_MODULES = "mpm_event authz_core rewrite alias".split()
# The maker of cases, the config around one, and the command.
SERVERS = {
    "nginx": (
        nginx,
        "daemon off; master_process off; pid ROOT/pid; events {} http { access_log off; include ROOT/nginx.conf; }",
        "nginx -e /dev/null -c ROOT/main",
    ),
    "apache": (
        apache,
        "".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n" for name in _MODULES)
        + "ServerName a.com\nListen 127.0.0.1:PORT\nPidFile ROOT/pid\nErrorLog /dev/null\nDefaultRuntimeDir ROOT\n"
        + "DocumentRoot ROOT/public\n<Directory ROOT>\nAllowOverride All\n</Directory>\n",
        "apache2 -X -f ROOT/main",
    ),
    "caddy": (
        caddy,
        "{\nadmin off\nauto_https off\n}\nimport ROOT/Caddyfile\n",
        "caddy run --adapter caddyfile --config ROOT/main",
    ),
}


def is_proved():
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        return robots_lint(["--expect=/admin must be blocked for Googlebot"]) == 0


def is_served(command, port, folder):
    """None where the server refuses the config."""
    homes = {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
    with subprocess.Popen(command.split(), stderr=subprocess.DEVNULL, env=os.environ | homes) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(ConnectionRefusedError):
                    connection = HTTPConnection("127.0.0.1", port, timeout=20)
                    connection.request("GET", "/robots.txt", headers={"Host": "a.com"})
                    answer = connection.getresponse()
                    return (answer.status, answer.read()) == (200, RULES.encode())
                time.sleep(0.02)
        finally:
            server.kill()
    return None


def compare(server, rng):
    make, main_config, command = SERVERS[server]
    name, config = make(rng)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        os.chmod(folder, 0o755)
        os.mkdir("public")
        for path, text in (FILES | {name: config, "main": main_config}).items():
            Path(path).write_text(text.replace("ROOT", folder).replace("PORT", str(port)))
        proved, served = is_proved(), is_served(command.replace("ROOT", folder), port, folder)
    os.chdir(os.sep)
    if served is None:
        return "invalid", config
    if served:
        return "served and proved" if proved else "served but not proved", config
    return "FALSE PASS" if proved else "not served and not proved", config


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("servers", nargs="*", default=list(SERVERS))
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args, failed = parser.parse_args(), False
    for server in args.servers:
        rng = random.Random(f"{args.seed} {server}")
        results = [compare(server, rng) for _ in range(args.cases)]
        counts = Counter(outcome for outcome, _ in results)
        print(
            f"{server}:",
            ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())),
            flush=True,
        )
        for wanted in ("FALSE PASS", "served but not proved"):
            for config in sorted((config for outcome, config in results if outcome == wanted), key=len)[:3]:
                print(f"--- {wanted}\n{config}")
        failed = failed or "FALSE PASS" in counts
    return failed


if __name__ == "__main__":
    sys.exit(main())
