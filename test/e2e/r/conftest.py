"""Consoles for the R tests."""

import pytest

from support.tools import RS, use_r


@pytest.fixture(
    params=[
        "system",
        *(pytest.param(prefix, id=prefix.name, marks=pytest.mark.full) for prefix in RS),
    ]
)
def console(request, machine):
    """A client of each R in turn, for the tests that need no packages."""
    if request.param != "system":
        use_r(machine, request.param)
    return machine.serve()
