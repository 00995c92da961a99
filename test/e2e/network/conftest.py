import pytest

from support.certificates import Authority
from support.inside import Inside
from support.web import Origin, TcpServer, proxied


@pytest.fixture
def origin(machine):
    """An HTTP server on 127.0.0.1."""
    return machine.enter_context(Origin())


@pytest.fixture
def origin6(machine):
    """An HTTP server on ::1."""
    return machine.enter_context(Origin("::1"))


@pytest.fixture
def authority(machine):
    """An authority that servers started from now on trust, as a company's would be."""
    made = Authority(machine.outside / "authority.pem")
    machine.env["SSL_CERT_FILE"] = str(made.path)
    return made


@pytest.fixture
def tls_origin(machine, authority):
    """An HTTPS server on 127.0.0.1, whose certificate also names localhost."""
    return machine.enter_context(Origin(tls=authority.server_context()))


@pytest.fixture
def listen(machine):
    """`listen(serve)` starts a TCP server that calls `serve` with each connection."""
    return lambda *args, **options: machine.enter_context(TcpServer(*args, **options))


@pytest.fixture
def inside(machine):
    """`inside(...)` serves with `proxied(...)`; `.dial()` then connects to the proxy."""

    def start(*args, **options):
        sandbox = {"profile": "workspace", **proxied(*args, **options)}
        return Inside(machine, machine.serve(sandbox=sandbox))

    return start
