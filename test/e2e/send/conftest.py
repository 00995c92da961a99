from collections.abc import Iterator
from pathlib import Path

import pytest

from support import Client, Machine


class Gate:
    """Holds a cell until the test opens it, so that no test depends on how long anything takes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.python = (
            f"while not __import__('os').path.exists({str(path)!r}): "
            "__import__('time').sleep(0.01)\n"
        )
        self.r = f"while (!file.exists({str(path)!r})) Sys.sleep(0.01)\n"

    def open(self) -> None:
        self.path.touch()


@pytest.fixture
def gate(machine: Machine) -> Gate:
    return Gate(machine.outside / "gate")


@pytest.fixture(scope="module")
def shared() -> Iterator[Client]:
    """One server for the tests of a module that leave no cell running."""
    with Machine() as machine:
        yield machine.serve()
