import pytest

from support import Machine


@pytest.fixture(scope="module")
def shared_client():
    """One server for a module's cases, with a variable that shows whether its session survived."""
    with Machine() as machine:
        client = machine.serve()
        client.python("kept = 41").ok()
        yield client
