"""A DNS server on loopback whose one address a test can change."""

import socket
import socketserver
import struct
from contextlib import contextmanager
from threading import Thread


class _Answer(socketserver.BaseRequestHandler):
    def handle(self):
        """Gives any name one A record, and none of other types (RFC 1035, section 4.1)."""
        query, sender = self.request
        question = query[12 : query.index(0, 12) + 5]
        is_for_ipv4 = question[-4:-2] == b"\0\1"
        reply = query[:2] + struct.pack("!5H", 0x8180, 1, is_for_ipv4, 0, 0) + question
        if is_for_ipv4:
            reply += struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(self.server.host)
        sender.sendto(reply, self.client_address)


@contextmanager
def resolving(host):
    with socketserver.UDPServer(("127.0.0.1", 0), _Answer) as server:
        server.host = host
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
