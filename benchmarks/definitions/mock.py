"""A server on loopback that accepts a request only if the operation's source allows it."""

import threading
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs


class _Handler(BaseHTTPRequestHandler):
    def __getattr__(self, name):
        if not name.startswith("do_"):
            raise AttributeError(name)
        return self._answer

    def _answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path, _, search = self.requestline.split(" ")[1].partition("?")
        query = parse_qs(search, keep_blank_values=True)
        try:
            faults = self.server.judge(self.command, path, query, self.headers, body)
        except Exception as error:
            faults = [f"the mock failed: {error!r}"]
        self.send_response(400 if faults else 204, ascii(faults[0][:200]) if faults else None)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def mock():
    """Yields a function that sends a request to be judged, and returns why it was refused."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def send(judge, method, target, headers, body):
            server.judge = judge
            connection = HTTPConnection(*server.server_address, timeout=10)
            # Only the path is used: the definition's host is never contacted.
            try:
                connection.request(method, target, body and body.encode(), headers)
                response = connection.getresponse()
            except (OSError, ValueError, HTTPException) as error:
                return repr(error)
            finally:
                connection.close()
            return "" if response.status == 204 else response.reason

        yield send
        server.shutdown()
