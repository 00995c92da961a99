"""Name lookups, in namespaces whose only name server is the test's own."""

import os
import select
import shlex

import pytest

from support import WAIT_SECONDS
from support.network_namespace import NetworkNamespace
from support.web import Origin


@pytest.fixture
def network(machine):
    return machine.enter_context(NetworkNamespace())


@pytest.fixture
def name_server(machine, network):
    """A listener that never answers. Servers started from now on ask it, over TCP."""
    listener = machine.enter_context(network.socket())
    listener.bind(("127.0.0.1", 53))
    listener.listen()
    listener.settimeout(WAIT_SECONDS)
    files = {
        "resolv.conf": "nameserver 127.0.0.1\noptions use-vc attempts:1\n",
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
        "hosts": "127.0.0.1 localhost quick.test\n",
    }
    mounts = [
        f"mount --bind {machine.file(machine.outside / name, text)} /etc/{name}"
        for name, text in files.items()
    ]
    user, drop = [], ""
    if os.geteuid() != 0:
        user = ["--user", "--map-current-user", "--keep-caps"]
        drop = "setpriv --ambient-caps=-all --inh-caps=-all"
    script = " && ".join([*mounts, f'exec {drop} "$0" "$@"'])
    command = [*network.enter, "unshare", "--mount", *user, "sh", "-c", script, str(machine.binary)]
    wrapper = f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    machine.binary = machine.file(machine.outside / "sandcell", wrapper)
    machine.binary.chmod(0o755)
    return listener


def test_slow_lookups_hold_up_neither_cells_nor_other_names(machine, inside, network, name_server):
    origin = machine.enter_context(Origin(unbound=network.socket()))
    sandbox = inside(["*.test"], network={"allow_local_binding": True})
    waiting = [sandbox.dial().send(f"CONNECT s{n}.test:80 HTTP/1.1\r\n\r\n") for n in range(8)]
    questions = [machine.enter_context(name_server.accept()[0]) for _ in waiting]

    sandbox.client.python("6 * 7").has("42")
    assert sandbox.dial().request("GET", f"http://quick.test:{origin.port}/").body == b"hello"

    name_server.close()
    for question in questions:
        question.close()
    for number, wire in enumerate(waiting):
        answer = wire.response()
        assert answer.status == 502 and f"s{number}.test" in answer.body.decode()


def test_the_server_exits_while_a_lookup_hangs(machine, inside, name_server):
    sandbox = inside(["slow.test"])
    sandbox.dial().send("CONNECT slow.test:80 HTTP/1.1\r\n\r\n")
    machine.enter_context(name_server.accept()[0])
    sandbox.client.process.stdin.close()
    assert sandbox.client.process.wait(WAIT_SECONDS) == 0


def test_no_question_leaves_from_the_sandbox_or_for_a_refused_name(inside, name_server):
    sandbox = inside(["allowed.test"])
    assert not sandbox.client.can("socket.getaddrinfo('allowed.test', 80)")
    assert sandbox.dial().connect("secret.other.test:80").status == 403
    assert sandbox.dial().request("GET", "http://secret.other.test/").status == 403
    assert not select.select([name_server], [], [], 0)[0]
