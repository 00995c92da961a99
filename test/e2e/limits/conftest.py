import pytest

from support import Machine


@pytest.fixture(params=["default", "watchdog"])
def limited(machine: Machine, request: pytest.FixtureRequest):
    """Starts a server with these limits: under a cgroup if there is one, and under the watchdog."""
    machine.env["OPENBLAS_NUM_THREADS"] = "1"  # Threads count, and BLAS starts one for each core.
    if request.param == "watchdog":
        machine.env["SANDCELL_LIMITS"] = "watchdog"
    return lambda **limits: machine.serve(checkpoints=False, sandbox={"limits": limits})
