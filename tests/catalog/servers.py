"""A mock of an external HTTP server, on loopback."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes
    time: float


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server:
    """`routes` maps a path to bytes, a Reply, or a function from a Request to either."""

    def __init__(self, host="127.0.0.1"):
        self.routes, self.requests = {}, []
        self.otherwise = Reply(status=404)
        handle = self._handle

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(url.query))
                reply = handle(Request(url.path, query, dict(self.headers), body, time.monotonic()))
                with suppress(ConnectionError):
                    self.send_response(reply.status)
                    for name, value in (
                        {"Content-Length": len(reply.body)} | reply.headers
                    ).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(reply.body)

            def do_POST(self):
                self.do_GET()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((host, 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://{host}:{self.port}"

    def _handle(self, request):
        self.requests.append(request)
        reply = self.routes.get(request.path, self.otherwise)
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
