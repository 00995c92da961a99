"""The web server at the far end. It prints its port, then serves until it is ended.

`/small` is a short page. `/bulk` has no end, and `/paced` is the same at 100 MB/s.
"""

import itertools
import resource
import selectors
import socket
import threading
import time
from contextlib import suppress

PACED_BYTES_PER_SECOND = 100e6
SMALL = b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\nConnection: close\r\n\r\n" + bytes(100)


def _stream(connection: socket.socket, paced: bool) -> None:
    block = bytes(1 << 16 if paced else 1 << 20)
    with connection, suppress(ConnectionError):
        connection.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
        start = time.perf_counter()
        for sent in itertools.count(0, len(block)):
            if paced:
                time.sleep(max(0, start + sent / PACED_BYTES_PER_SECOND - time.perf_counter()))
            connection.sendall(block)


def _answer(connection: socket.socket) -> None:
    head = b""
    with suppress(ConnectionError):
        while not head.endswith(b"\r\n\r\n") and (more := connection.recv(4096)):
            head += more
        if head.startswith((b"GET /bulk ", b"GET /paced ")):
            threading.Thread(target=_stream, args=(connection, b"/paced" in head)).start()
            return
        if head:
            connection.sendall(SMALL)
    connection.close()


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
    print(listener.getsockname()[1], flush=True)
    waiting = selectors.DefaultSelector()
    waiting.register(listener, selectors.EVENT_READ)
    while True:
        for key, _ in waiting.select():
            if key.fileobj is listener:
                connection, _ = listener.accept()
                waiting.register(connection, selectors.EVENT_READ, connection)
            else:
                _answer(waiting.unregister(key.fileobj).data)


if __name__ == "__main__":
    main()
