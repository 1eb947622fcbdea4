"""A real HTTP server on 127.0.0.1, the only host that any test may name."""

import contextlib
import socketserver
import threading
from http.server import BaseHTTPRequestHandler

from packs import as_bytes

HOST = "127.0.0.1"
PATIENCE = 20


class _Handler(BaseHTTPRequestHandler):
    timeout = PATIENCE  # Under Wine, a blocking write to a client that has gone may never return.

    def do_GET(self):
        site = self.server
        with site.changed:
            site.asked.append(self.path)
            site.headers.append(self.headers)
            site.changed.notify_all()
        page = site.pages.get(self.path, site.pages.get(self.path.partition("?")[0]))
        with contextlib.suppress(OSError):  # the client may have given up
            if callable(page):
                page(self)
            else:
                self.answer(404 if page is None else 200, page or b"")

    def answer(self, status, content=b"", **headers):
        """A header of None is left out."""
        content = as_bytes(content)
        self.send_response(status)
        for name, value in ({"Content_Length": len(content)} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Site(socketserver.ThreadingTCPServer):
    """`pages` is by path, with or without its query: content, or a function of the request."""

    def __init__(self, tls=None):
        super().__init__((HOST, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"{'https' if tls else 'http'}://{HOST}:{self.server_address[1]}"
        self.pages, self.asked, self.headers = {}, [], []
        self.changed, self.released = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self.serve_forever, args=(0.01,))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self._thread.join()
        self.server_close()

    def wait_for_requests(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.asked) >= count, PATIENCE)


def redirect(to, status=302):
    return lambda request: request.answer(status, Location=to)


def held(content):
    """Answers once the site is `released`."""

    def page(request):
        request.server.released.wait(PATIENCE)
        request.answer(200, content)

    return page
