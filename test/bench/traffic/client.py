"""`client.py JOB PORT`: the one client, inside the sandbox and out. It obeys HTTP_PROXY.

A job prints one line when it is under way, and its figure last. `hold` and `download` go on until
their input ends.
"""

import os
import resource
import select
import socket
import sys
import time
from urllib.parse import urlsplit

BULK_SECONDS = 0.4
REQUESTS = 300
TUNNELS = 1000

_PROXY = urlsplit(os.environ.get("HTTP_PROXY", ""))
_BUFFER = bytearray(1 << 20)


def _ask(connection: socket.socket, method: str, target: str, port: int) -> bytes:
    """Return what has come of the body."""
    connection.sendall(f"{method} {target} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
    answer = b""
    while b"\r\n\r\n" not in answer and (more := connection.recv(4096)):
        answer += more
    if answer[9:12] != b"200":
        raise RuntimeError(f"{method} got {answer[:200]!r}")
    return answer.partition(b"\r\n\r\n")[2]


def _connect(port: int) -> socket.socket:
    connection = socket.socket()
    connection.connect(("127.0.0.1", _PROXY.port or port))
    return connection


def _tunnel(port: int) -> socket.socket:
    connection = _connect(port)
    if _PROXY.port:
        _ask(connection, "CONNECT", f"127.0.0.1:{port}", port)
    return connection


def _receive(connection: socket.socket) -> int:
    if count := connection.recv_into(_BUFFER):
        return count
    raise RuntimeError("the body ended early")


def _under_way() -> float:
    print("under way", flush=True)
    return time.perf_counter()


def bulk(port: int) -> float:
    """Megabytes a second through a tunnel."""
    with _tunnel(port) as connection:
        _ask(connection, "GET", "/bulk", port)
        start, received = _under_way(), 0
        while (elapsed := time.perf_counter() - start) < BULK_SECONDS:
            received += _receive(connection)
    return received / elapsed / 1e6


def small(port: int) -> float:
    """Milliseconds for a GET on a new connection."""
    target = f"http://127.0.0.1:{port}/small" if _PROXY.port else "/small"
    start = _under_way()
    for _ in range(REQUESTS):
        with _connect(port) as connection:
            received = len(_ask(connection, "GET", target, port))
            while received < 100:
                received += _receive(connection)
    return (time.perf_counter() - start) * 1000 / REQUESTS


def hold(port: int) -> float:
    """The number of tunnels that stayed open."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    tunnels = [_tunnel(port) for _ in range(TUNNELS)]
    _under_way()
    sys.stdin.read()
    closed = select.poll()
    for tunnel in tunnels:
        closed.register(tunnel, select.POLLIN)
    return len(tunnels) - len(closed.poll(0))


def download(port: int) -> float:
    """Megabytes a second, at the pace that the server sets."""
    with _tunnel(port) as connection:
        _ask(connection, "GET", "/paced", port)
        start, received = _under_way(), 0
        while sys.stdin not in select.select([sys.stdin, connection], [], [])[0]:
            received += _receive(connection)
    return received / (time.perf_counter() - start) / 1e6


if __name__ == "__main__":
    job = {job.__name__: job for job in (bulk, small, hold, download)}[sys.argv[1]]
    print(job(int(sys.argv[2])))
