from pathlib import Path

import pytest

from support import until

NOTICE = "[worker died: Python passed sandbox.limits.processes (40"
HEEDLESS_FORKS = """import contextlib, os, signal
for _ in range(100):
    with contextlib.suppress(OSError):
        if os.fork() == 0: signal.pause()
signal.pause()"""


def sleepers(count, options=""):
    return (
        "import subprocess\n"
        f"held = [subprocess.Popen(['sleep', '1000'], {options}) for _ in range({count})]\n"
    )


def test_processes_within_the_limit_are_left_alone(limited):
    client = limited(processes=40)
    client.python(sleepers(30)).ok()
    client.python("sum(child.poll() is None for child in held)").ok().has("30")


def test_processes_that_have_ended_do_not_count(limited):
    cell = "import subprocess\nsum(subprocess.call(['true']) == 0 for _ in range(100))"
    limited(processes=40).python(cell).ok().has("100")


@pytest.mark.parametrize(
    "options", ["", "start_new_session=True, stdin=-3, stdout=-3, stderr=-3"], ids=["kin", "strays"]
)
def test_a_fork_loop_dies_whole_and_spares_the_other_language(limited, options):
    client = limited(processes=40)
    client.r("kept <- 42").ok()
    client.python(sleepers(100, options)).has(NOTICE)
    client.r("kept").ok().has("42")
    client.python(sleepers(25) + "len(held)").ok().has("25")


def test_threads_count(limited):
    limited(processes=40).python(
        "import signal, threading\n"
        "for _ in range(100): threading.Thread(target=signal.pause, daemon=True).start()"
    ).has(NOTICE)


def test_a_cell_that_ignores_refused_forks_is_stopped(limited):
    limited(processes=40).python(HEEDLESS_FORKS).has(NOTICE)


def test_a_sandbox_command_that_passes_the_limit_is_told_why(machine):
    flag = "sandbox.limits.processes=40"
    done = machine.cli("sandbox", "-c", flag, "--", "python3", "-c", HEEDLESS_FORKS)
    assert done.returncode == 137
    assert "python3 passed sandbox.limits.processes" in done.stderr


def test_an_unknown_mechanism_is_refused(machine):
    machine.env["SANDCELL_LIMITS"] = "none"
    done = machine.cli("sandbox", "--", "true")
    assert done.returncode != 0
    assert "SANDCELL_LIMITS" in done.stderr


def own_cgroups(client):
    """The cgroups that were made for the client's sandbox. None under the watchdog."""
    lines = client.python("print(open('/proc/self/cgroup').read())").ok().text.splitlines()
    return [
        Path("/sys/fs/cgroup", controller, path.lstrip("/"))
        for _, controller, path in (line.split(":", 2) for line in lines if "sandcell-lim" in line)
    ]


def test_code_cannot_leave_or_edit_a_cgroup(limited):
    client = limited(processes=40)
    for cgroup in own_cgroups(client):
        for file in (cgroup / "pids.max", cgroup.parent / "cgroup.procs"):
            assert not client.can(f"open({str(file)!r}, 'r+')")
    client.python(sleepers(100)).has(NOTICE)


def test_cgroups_go_with_their_sandbox_even_if_the_server_is_killed(machine):
    closed, killed = (machine.serve(sandbox={"limits": {"memory": "1GiB"}}) for _ in range(2))
    first, second = own_cgroups(closed), own_cgroups(killed)
    assert bool(first) == ("a cgroup" in machine.cli("doctor").stdout)
    closed.process.terminate()
    until(lambda: not any(map(Path.exists, first)))
    killed.process.kill()

    def swept():
        machine.cli("sandbox", "-c", "sandbox.limits.memory=1GiB", "--", "true")
        return not any(map(Path.exists, second))

    until(swept)
