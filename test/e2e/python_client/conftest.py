import os
from unittest.mock import patch

import pytest

from support import BINARY, REPOSITORY


@pytest.fixture
def machine(machine, monkeypatch):
    """The client passes on its own process's environment and directory, so these stand in."""
    machine.env["PATH"] = f"{BINARY.parent}:{machine.env['PATH']}"
    machine.env["PYTHONPATH"] = str(REPOSITORY / "packaging/python")
    monkeypatch.chdir(machine.project)
    with patch.dict(os.environ, machine.env, clear=True):
        yield machine
