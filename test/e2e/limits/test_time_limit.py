import pytest

STUBBORN = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nsignal.pause()"


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "no sandbox"])
def test_a_cell_that_runs_too_long_is_stopped(machine, flags):
    client = machine.serve(*flags, sandbox={"limits": {"cell_seconds": 1}})
    client.python(STUBBORN).has("[worker died: Python passed sandbox.limits.cell_seconds (1)")
    client.r("Sys.sleep(1000)").has("[worker died: R passed sandbox.limits.cell_seconds (1)")


@pytest.mark.full
def test_the_clock_stops_when_the_cell_ends(machine):
    client = machine.serve(sandbox={"limits": {"cell_seconds": 15}})
    client.python("kept = 42").ok()
    client.r("Sys.sleep(1000)").has("cell_seconds")
    client.python("kept").ok().has("42")


def test_a_sandbox_command_that_runs_too_long_exits_with_124(machine):
    done = machine.cli("sandbox", "-c", "sandbox.limits.cell_seconds=1", "--", "sleep", "1000")
    assert done.returncode == 124
    assert "sleep passed sandbox.limits.cell_seconds (1)" in done.stderr


def test_a_sandbox_command_that_ends_in_time_keeps_its_status(machine):
    done = machine.cli("sandbox", "-c", "sandbox.limits.cell_seconds=1000", "--", "false")
    assert (done.returncode, done.stderr) == (1, "")
