"""A reverse proxy that asks for HTTP Basic, and serves one of the tests' servers under /sub/."""

import base64
import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

USER, PASSWORD = "captain", "ahoy"
_BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


class _Forwarding(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers["Authorization"] != _BASIC:
            answer = httpx.Response(401, headers={"WWW-Authenticate": 'Basic realm="games"'})
        elif not self.path.startswith("/sub/"):
            answer = httpx.Response(404)
        else:
            path, headers = self.path.removeprefix("/sub"), self.headers.items()
            answer = self.server.client.request(self.command, path, content=body, headers=headers)
        self.send_response_only(answer.status_code)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_POST = do_PUT = forward


@contextlib.contextmanager
def serving(handler):
    """Runs an HTTP server in a thread, on a free loopback port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.05]).start()
        try:
            yield running
        finally:
            running.shutdown()


@contextlib.contextmanager
def in_front_of(server):
    """Gives the address of the server's page, through the proxy."""
    with serving(_Forwarding) as proxy:
        proxy.client = server.client
        yield f"http://127.0.0.1:{proxy.server_port}/sub/"
