"""SOCKS5 UDP associations.

An association relays in order, so a datagram that arrives shows that those before it never will.
"""

import socket
from contextlib import suppress
from pathlib import Path

import pytest

from support import socks
from support.socks import associate
from support.waiting import WAIT_SECONDS, until


@pytest.fixture
def peer(machine):
    """`peer()` is a datagram socket outside the sandbox."""

    def bind(host="127.0.0.1"):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        made = machine.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        made.bind((host, 0))
        made.settimeout(WAIT_SECONDS)
        return made

    return bind


def datagram(peer, payload, name=None, fragment=0):
    host, port = peer.getsockname()[:2]
    return bytes([0, 0, fragment]) + socks.address(name or host, port) + payload


def round_trip(client, peer, payload=b"ping", name=None):
    """Return the address that the peer saw."""
    client.send(datagram(peer, payload, name))
    received, sender = peer.recvfrom(65536)
    assert received == payload
    peer.sendto(payload[::-1], sender)
    assert client.recv(65536) == datagram(peer, payload[::-1], name)
    return sender


def got_nothing(peer):
    peer.setblocking(False)
    with suppress(BlockingIOError):
        peer.recv(1)
        return False
    return True


def outer_sockets(sandbox):
    """How many IPv4 datagram sockets the server holds outside the sandbox."""
    process = Path(f"/proc/{sandbox.client.process.pid}")
    rows = (process / "net/udp").read_text().splitlines()[1:]
    held = set()
    for link in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(str(link.readlink()))
    return len(held & {f"socket:[{row.split()[9]}]" for row in rows})


def test_udp_is_refused_unless_it_is_turned_on(inside):
    sandbox = inside()
    assert socks.ask(sandbox, "0.0.0.0", 0, socks.ASSOCIATE) == socks.NOT_ALLOWED
    sandbox.client.python("1").has("[sandbox", "UDP", "socks5=tcp_udp")


def test_datagrams_go_to_names_and_addresses_and_come_back(inside, peer):
    hosts, local = ["127.0.0.1", "::1", "localhost"], {"allow_local_binding": True}
    _, client = associate(inside(hosts, network=local, socks5="tcp_udp"))
    four, six = peer(), peer("::1")
    for payload in [b"ping", b"", bytes(range(250)) * 240]:
        round_trip(client, four, payload)
        round_trip(client, four, payload, "localhost")
        round_trip(client, six, payload)


def test_every_destination_is_checked_and_logged_once(inside, peer, machine):
    sandbox = inside(socks5="tcp_udp")
    _, client = associate(sandbox)
    allowed, other, last = peer(), peer("127.0.0.2"), peer()
    for _ in range(3):
        client.send(datagram(other, b"no"))
        round_trip(client, allowed)
    round_trip(client, last)
    assert got_nothing(other)
    sandbox.client.python("1").has("[sandbox", "127.0.0.2")
    until(lambda: f"UDP to 127.0.0.1:{last.getsockname()[1]}\n" in machine.log_text())
    assert machine.log_text().count("proxy: allowed UDP") == 2
    assert machine.log_text().count("proxy: denied") == 1


def test_an_allowed_name_does_not_lead_to_a_private_address(inside, peer):
    sandbox = inside(["local*", "127.0.0.2"], socks5="tcp_udp")
    _, client = associate(sandbox)
    private = peer()
    client.send(datagram(private, b"no", "localhost"))
    round_trip(client, peer("127.0.0.2"))
    assert got_nothing(private)
    sandbox.client.python("1").has("[sandbox", "localhost", "private")


@pytest.mark.parametrize(
    "setting",
    [
        {"http_rules": [{"host": "127.0.0.2", "methods": ["GET"]}]},
        {"credentials": [{"host": "127.0.0.2", "header": "X-Key", "env": "FAKE_KEY"}]},
    ],
    ids=["rules", "credential"],
)
def test_no_datagram_goes_to_a_host_whose_requests_are_read(inside, peer, machine, setting):
    machine.env["FAKE_KEY"] = "fake"
    sandbox = inside(["127.0.0.1", "127.0.0.2"], socks5="tcp_udp", **setting)
    _, client = associate(sandbox)
    inspected = peer("127.0.0.2")
    client.send(datagram(inspected, b"no"))
    round_trip(client, peer())
    assert got_nothing(inspected)
    sandbox.client.python("1").has("[sandbox", "UDP to 127.0.0.2")


def test_only_the_peer_can_answer_and_only_the_client_can_send(inside, peer):
    sandbox = inside(socks5="tcp_udp")
    _, client = associate(sandbox)
    server = peer()
    outer = round_trip(client, server)
    peer().sendto(b"stranger", outer)
    sandbox.socket(kind=socket.SOCK_DGRAM).sendto(datagram(server, b"other"), client.getpeername())
    assert round_trip(client, server) == outer


def test_fragments_and_nonsense_are_dropped(inside, peer):
    _, client = associate(inside(socks5="tcp_udp"))
    server = peer()
    for bad in [datagram(server, b"part", fragment=1), b"", b"\0\0\0\1", b"\0\0\0\x09nonsense"]:
        client.send(bad)
    round_trip(client, server)


def test_sockets_are_bounded_and_end_with_the_connection(inside, peer):
    sandbox = inside(socks5="tcp_udp")
    peers = [peer() for _ in range(70)]
    associations = [associate(sandbox) for _ in range(6)]
    for number, (_, client) in enumerate(associations, 1):
        for server in peers:
            round_trip(client, server)
        assert outer_sockets(sandbox) <= min(64 * number, 256 + number)
    until(lambda: outer_sockets(sandbox) > 0)

    for wire, _ in associations:
        wire.close()
    until(lambda: outer_sockets(sandbox) == 0, "the outer sockets to close")
    with pytest.raises(ConnectionRefusedError):
        client.send(datagram(peers[0], b"late"))
        client.recv(1)
