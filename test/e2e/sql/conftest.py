from collections.abc import Iterator

import pytest

from support import Client, Machine


@pytest.fixture(scope="module")
def home() -> Iterator[Machine]:
    with Machine() as machine:
        yield machine


@pytest.fixture(scope="module")
def shared(home: Machine) -> Client:
    """One server for the tests that leave nothing behind but names of their own."""
    return home.serve()
