"""A small HTTP server on loopback, for the stand-ins to build on."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body or "null")


@dataclass
class Reply:
    status: int = 200
    json: object = None
    headers: dict = field(default_factory=dict)
    # Sent in place of JSON.
    content: bytes = b""


class Loopback:
    """Subclasses define `answer(request)`. Requests are answered one at a time."""

    def __init__(self):
        self.requests = []
        self.lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, request):
        raise NotImplementedError

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def _handler(service):
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            url = urlsplit(self.path)
            headers = {name.lower(): value for name, value in self.headers.items()}
            body = self.body(headers)
            request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
            with service.lock:
                service.requests.append(request)
                reply = service.answer(request)
            content = reply.content if reply.json is None else json.dumps(reply.json).encode()
            self.send_response_only(reply.status)
            sent = {"Date": self.date_time_string(), "Content-Type": "application/json"}
            for name, value in (sent | reply.headers | {"Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def body(self, headers):
            if headers.get("transfer-encoding") != "chunked":
                return self.rfile.read(int(headers.get("content-length", 0)))
            chunks = []
            while size := int(self.rfile.readline(), 16):
                chunks.append(self.rfile.read(size + 2)[:-2])
            self.rfile.readline()
            return b"".join(chunks)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond  # noqa: N815

    return Handler
