import socket

import pytest


@pytest.fixture
def dial():
    """A statement that connects to a listener on the host's loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"socket.create_connection({listener.getsockname()!r}).close()"
