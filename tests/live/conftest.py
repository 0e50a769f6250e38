import os
import socket
from contextlib import ExitStack

import pytest

from robots_lint.live import client
from tests.live.server import Server


@pytest.fixture(autouse=True)
def _only_this_machine(monkeypatch):
    """No name but localhost resolves, so no test can reach another host. Pauses are short."""
    resolve = socket.getaddrinfo

    def own_addresses(host, *args, **options):
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", own_addresses)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "ROBOTS_LINT_HEADERS":
            monkeypatch.delenv(name)
    monkeypatch.setattr(client, "PAUSES", (0.01, 0.02))
    monkeypatch.setattr(client, "POLL_SECONDS", 0.01)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Server(*args, **options))


@pytest.fixture
def serve_publicly(serve, monkeypatch):
    """A server of the tests' own that, as the proxy, answers for every host name."""

    def start(routes):
        server = serve(routes)
        monkeypatch.setenv("http_proxy", server.url)
        return server

    return start
