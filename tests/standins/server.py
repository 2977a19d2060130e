"""The base of every stand-in: it records requests, and goes wrong when told to."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    """With names in lower case."""
    body: bytes
    arrived: float = field(default_factory=time.monotonic)
    answered: float | None = None

    @cached_property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object = b""
    """Bytes go as they are, anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_short: bool = False
    """The connection drops halfway through the body."""


HANG_UP = Reply(status=0)
"""The connection drops with no answer."""


class StandIn:
    """Subclass it with `answer`, and use it in `with`.

    Each POST takes the next of `faults`, if any: a `Reply`, or a function of the request that
    returns one, or None to answer as usual.
    """

    def __init__(self, latency=0.0):
        self.latency = latency
        self.faults = deque()
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()

    def answer(self, request):
        raise NotImplementedError

    def fail(self, *faults):
        self.faults.extend(faults)

    @property
    def posts(self):
        return [request for request in self.requests if request.method == "POST"]

    @property
    def url(self):
        return f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def serve(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self.faults.popleft() if self.faults and request.method == "POST" else None
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            if request.method == "POST":
                time.sleep(self.latency)
            return (fault(request) if callable(fault) else fault) or self.answer(request)
        finally:
            request.answered = time.monotonic()
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        target = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        length = int(headers.get("content-length", 0))
        if len(body := self.rfile.read(length)) < length:
            raise ConnectionError
        request = Request(self.command, target.path, dict(parse_qsl(target.query)), headers, body)
        reply = self.server.stand_in.serve(request)
        self.close_connection = reply is HANG_UP or reply.cut_short
        if reply is HANG_UP:
            return
        raw = isinstance(reply.body, bytes)
        content = reply.body if raw else json.dumps(reply.body).encode()
        kind = "application/octet-stream" if raw else "application/json"
        self.send_response(reply.status)
        usual = {"content-type": kind, "content-length": len(content)}
        for name, value in (usual | {k.lower(): v for k, v in reply.headers.items()}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[: len(content) // 2] if reply.cut_short else content)

    do_GET = do_HEAD = do_POST

    def log_message(self, *_):
        pass
