"""Consoles for the Python tests."""

import os

import pytest

from support.tools import PYTHONS, use_python


@pytest.fixture(
    params=[
        "venv",
        pytest.param("system", marks=pytest.mark.full),
        *(pytest.param(prefix, id=prefix.name, marks=pytest.mark.full) for prefix in PYTHONS),
    ]
)
def console(request, machine):
    """A client of each Python in turn, for the tests that need no packages."""
    if request.param == "system":
        del machine.env["VIRTUAL_ENV"]
        machine.env["PATH"] = os.defpath
    elif request.param != "venv":
        use_python(machine, request.param)
    return machine.serve()
