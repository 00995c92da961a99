"""The client's side of SOCKS5, in raw bytes."""

import ipaddress
import socket

from .inside import Inside, Wire

CONNECT, BIND, ASSOCIATE = 1, 2, 3
SUCCEEDED, FAILED, NOT_ALLOWED, UNREACHABLE, REFUSED = 0, 1, 2, 4, 5
BAD_COMMAND, BAD_ADDRESS_TYPE = 7, 8
GREETING = b"\5\1\0"


def address(host: str, port: int) -> bytes:
    try:
        packed = ipaddress.ip_address(host).packed
        return (b"\1" if len(packed) == 4 else b"\4") + packed + port.to_bytes(2)
    except ValueError:
        return bytes([3, len(host)]) + host.encode() + port.to_bytes(2)


def request(host: str, port: int, command: int = CONNECT) -> bytes:
    return bytes([5, command, 0]) + address(host, port)


def greet(sandbox: Inside) -> Wire:
    wire = sandbox.dial("ALL_PROXY").send(GREETING)
    assert wire.read(2) == b"\5\0"
    return wire


def status(wire: Wire) -> int:
    reply = wire.read(10)
    assert len(reply) == 10 and reply[0] == 5, reply
    return reply[1]


def ask(sandbox: Inside, host: str, port: int, command: int = CONNECT) -> int:
    return status(greet(sandbox).send(request(host, port, command)))


def associate(sandbox: Inside) -> tuple[Wire, socket.socket]:
    """The association's connection, and a datagram socket that is connected to its relay."""
    wire = greet(sandbox).send(request("0.0.0.0", 0, ASSOCIATE))
    assert wire.read(8) == b"\5\0\0\1\x7f\0\0\1"
    client = sandbox.socket(kind=socket.SOCK_DGRAM)
    client.connect(("127.0.0.1", int.from_bytes(wire.read(2))))
    return wire, client
