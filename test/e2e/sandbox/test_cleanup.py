"""However a session ends, none of its processes or descriptors is left."""

import os
import signal
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until

both_modes = pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "no-sandbox"])


class Daemon:
    """Leaves its parent and its session, ignores polite signals, and can be found by its mark."""

    def __init__(self):
        self.mark = uuid.uuid4().hex
        stay = f"trap '' TERM HUP INT; sleep 600; : {self.mark}"
        self.script = f'setsid --fork sh -c "{stay}" < /dev/null > /dev/null 2>&1'

    def alive(self):
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if self.mark.encode() in (path / "cmdline").read_bytes():
                    return True
        return False

    def start_in(self, client):
        client.python(f"import os\nos.system({self.script!r})").ok()
        until(self.alive, "the daemon to start")
        return self

    def wait_for_end(self):
        until(lambda: not self.alive(), "the daemon to end")


def children(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


@both_modes
@pytest.mark.parametrize("ending", ["stdin", "SIGTERM", "SIGINT", "SIGKILL"])
def test_no_daemon_survives_the_server(machine, flags, ending):
    client = machine.serve(*flags)
    daemon = Daemon().start_in(client)
    client.begin(python="while True: pass")
    if ending == "stdin":
        client.process.stdin.close()
    else:
        client.process.send_signal(getattr(signal, ending))
    client.process.wait(WAIT_SECONDS)
    daemon.wait_for_end()


@both_modes
@pytest.mark.parametrize("control", ["restart", "close"])
def test_no_daemon_survives_its_session(machine, flags, control):
    client = machine.serve(*flags)
    daemon = Daemon().start_in(client)
    client.send(control=control).ok()
    daemon.wait_for_end()


@both_modes
def test_no_daemon_survives_a_sandbox_command(machine, flags):
    daemon = Daemon()
    assert machine.cli("sandbox", *flags, "--", "sh", "-c", daemon.script).returncode == 0
    daemon.wait_for_end()


def test_a_sandbox_that_is_killed_from_outside_is_replaced(client):
    daemon = Daemon().start_in(client)
    (bubblewrap,) = children(client.process.pid)
    os.kill(int(bubblewrap), signal.SIGKILL)
    daemon.wait_for_end()
    until(lambda: "42" in client.python("6 * 7").text, "a new sandbox")


def test_orphans_are_reaped(client):
    client.python("import os\norphan = int(os.popen('true & echo $!').read())").ok()
    until(lambda: not client.can("os.kill(orphan, 0)"), "the orphan to be reaped")


def test_closed_sessions_leave_no_descriptor_or_child(client):
    pid = client.process.pid

    def descriptors():
        return len(os.listdir(f"/proc/{pid}/fd"))

    def use_and_close():
        client.python("1").ok()
        client.send(control="close").ok()

    use_and_close()  # Some descriptors are opened once, on first use.
    before = descriptors()
    for _ in range(20):
        use_and_close()
    until(lambda: not children(pid), "the sandboxes to be reaped")
    # A leak grows with each round. What is opened once, on a timer's first tick, does not.
    until(lambda: descriptors() - before < 5, "the descriptors to be closed")
