"""A web server on 127.0.0.1 whose answers, sound or faulty, a test lays down."""

import socket
import struct
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit


class Seen(NamedTuple):
    method: str
    target: str  # as it was sent: an absolute URL for a proxy
    headers: dict
    time: float


def reply(body="", status=200, kind="text/html", **headers):
    """A route. Header names have `_` for `-`, and a list is sent as several headers."""
    data = body.encode() if isinstance(body, str) else body

    def send(handler):
        handler.send_response(status)
        for name, values in {"content_type": kind, "content_length": len(data), **headers}.items():
            for value in values if isinstance(values, list) else [values]:
                handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def text(body, status=200, **headers):
    return reply(body, status, "text/plain", **headers)


def moved(location, status=302):
    return reply(status=status, location=location)


def in_turn(*routes):
    """The last one stays."""
    pending = list(routes)
    return lambda handler: (pending.pop(0) if len(pending) > 1 else pending[0])(handler)


def raw(start, repeated=b"", pause=0.0):
    def send(handler):
        handler.close_connection = True
        handler.wfile.write(start)
        while repeated and not handler.server.is_closing.wait(pause):
            handler.wfile.write(repeated)

    return send


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.close_connection = True
    handler.rfile.close()
    handler.connection.close()


def _gzip_bomb():
    """After a full flush, the same kilobyte unpacks to another MiB each time that it is sent."""
    packer, block = zlib.compressobj(wbits=31), b" " * (1 << 20)
    first, again = (packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return raw(OK + b"content-encoding: gzip\r\n\r\n" + first, again)


OK = b"HTTP/1.1 200 OK\r\n"
TRICKLED_BODY = raw(OK + b"\r\n", b" ", 0.02)
TRICKLED_HEADERS = raw(OK + b"x-slow: ", b"a", 0.02)
ENDLESS_BODY = raw(OK + b"\r\n", b" " * 65536)
GZIP_BOMB = _gzip_bomb()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, parts = self.server, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        server.seen.append(Seen(self.command, self.path, headers, time.monotonic()))
        routes = server.routes
        route = routes.get(self.path) or routes.get(parts.path) or routes.get("*") or reply("Not found", 404)
        if isinstance(route, str):
            route = (text if parts.path.endswith(".txt") else reply)(route.replace("$SELF", server.url))
        route(self)

    do_HEAD = do_POST = do_CONNECT = do_GET

    def handle(self):
        with suppress(OSError, ValueError):  # the client has hung up, or the route has
            super().handle()

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`routes` go by path or absolute URL, with `*` for the rest. A text is a 200, with `$SELF` for the origin."""

    request_queue_size = 32

    def __init__(self, routes, tls=None, listening=True, host="127.0.0.1"):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), _Handler, bind_and_activate=False)
        self.socket.bind(self.server_address)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.socket.getsockname()[1]}"
        self.routes, self.seen, self.is_closing, self._thread = dict(routes), [], threading.Event(), None
        if listening:
            self.listen()

    def listen(self):
        self.server_activate()
        self._thread = threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True)
        self._thread.start()

    @property
    def paths(self):
        return [urlsplit(request.target).path for request in self.seen]

    def __exit__(self, *error):
        self.is_closing.set()
        if self._thread:
            self.shutdown()
        self.server_close()
