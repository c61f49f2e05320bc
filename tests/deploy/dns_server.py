"""A DNS server on loopback, which stands in for Docker's or a headless Service's."""

import socket
import struct
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

HEADER_BYTES, TYPE_A, CLASS_IN = 12, 1, 1
ANSWER_FLAGS, QUESTION_NAME_POINTER = 0x8580, 0xC00C


def start_dns_server(resolve_name):
    """`resolve_name` receives the first label of each queried name, and returns addresses."""

    class Handler(BaseRequestHandler):
        def handle(self):
            query, sender = self.request
            question = query[HEADER_BYTES : query.index(0, HEADER_BYTES) + 5]
            kind, _ = struct.unpack("!HH", question[-4:])
            addresses = (
                resolve_name(question[1 : 1 + question[0]].decode()) if kind == TYPE_A else []
            )
            record = struct.pack("!HHHIH", QUESTION_NAME_POINTER, TYPE_A, CLASS_IN, 0, 4)
            header = query[:2] + struct.pack("!5H", ANSWER_FLAGS, 1, len(addresses), 0, 0)
            answers = b"".join(record + socket.inet_aton(address) for address in addresses)
            sender.sendto(header + question + answers, self.client_address)

    server = UDPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return server
