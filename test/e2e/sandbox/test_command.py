"""`sandcell sandbox -- COMMAND` behaves as the command itself would."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until

both_modes = pytest.mark.parametrize("flags", [[], ["--no-sandbox"]], ids=["sandbox", "no-sandbox"])


def start(machine, script, *flags, launcher=(), **streams):
    launcher = [*launcher, "env", "--default-signal"]  # Whatever the test runner ignores.
    process = subprocess.Popen(
        [*launcher, machine.binary, "sandbox", *flags, "--", "sh", "-c", script],
        cwd=machine.project,
        env=machine.env,
        **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **streams},
    )
    machine.enter_context(process)
    machine.callback(process.kill)
    return process


@both_modes
def test_streams_directory_and_status_are_the_commands(machine, flags):
    script = "tr a-z A-Z; pwd >&2; exit 7"
    done = machine.cli("sandbox", *flags, "--", "sh", "-c", script, stdin="abc")
    assert (done.stdout, done.returncode) == ("ABC", 7)
    assert str(machine.project) in done.stderr


def test_a_program_that_cannot_run_ends_as_in_a_shell(machine):
    missing = machine.cli("sandbox", "--", "no-such-program")
    assert missing.returncode == 127
    assert "no-such-program: command not found" in missing.stderr
    assert machine.cli("sandbox", "--", machine.file("not-executable")).returncode == 126


def test_death_by_a_signal_is_reported_as_in_a_shell(machine):
    assert machine.cli("sandbox", "--", "sh", "-c", "kill -KILL $$").returncode == 128 + 9


@both_modes
@pytest.mark.parametrize("name", ["TERM", "USR1", "WINCH"])
def test_signals_are_passed_on(machine, flags, name):
    process = start(machine, f"trap 'exit 42' {name}; echo; while :; do sleep 0.05; done", *flags)
    process.stdout.readline()
    process.send_signal(getattr(signal, f"SIG{name}"))
    assert process.wait(WAIT_SECONDS) == 42


def test_a_suspended_command_can_be_continued(machine):
    process = start(machine, "echo; exec cat")
    process.stdout.readline()
    process.send_signal(signal.SIGTSTP)
    until(lambda: ") T " in Path(f"/proc/{process.pid}/stat").read_text(), "it to stop")
    process.send_signal(signal.SIGCONT)
    assert process.communicate(b"again", WAIT_SECONDS)[0] == b"again"


def test_a_terminal_can_be_read_and_written_and_ctrl_c_interrupts(machine):
    keyboard, terminal = os.openpty()
    machine.callback(os.close, keyboard)
    script = 'test -t 0 && read name && echo "hello $name" > /dev/stdout && exec cat'
    launcher = ["setsid", "--ctty"]
    process = start(machine, script, launcher=launcher, stdin=terminal, stdout=terminal)
    os.close(terminal)
    os.write(keyboard, b"you\n")
    screen = b""
    while b"hello you" not in screen:
        screen += os.read(keyboard, 100)
    os.write(keyboard, b"\x03")
    assert process.wait(WAIT_SECONDS) == 128 + signal.SIGINT


def test_redirected_output_can_be_reopened_but_redirected_input_cannot_be_written(machine):
    source, target = machine.file("in", "kept"), machine.file("out", "")
    with source.open() as stdin, target.open("w") as stdout:
        script = "cat > /dev/stdout; echo lost > /dev/stdin"
        assert start(machine, script, stdin=stdin, stdout=stdout).wait(WAIT_SECONDS) != 0
    assert (source.read_text(), target.read_text()) == ("kept", "kept")


def test_closing_stdout_is_seen_while_the_command_runs(machine):
    process = start(machine, "echo last; exec >&-; read line")
    assert process.stdout.read() == b"last\n"
    assert process.poll() is None


@both_modes
def test_nothing_of_the_servers_state_is_inherited(machine, flags):
    with machine.file("open").open() as extra:
        script = "ulimit -n; exec grep -E '^Sig(Blk|Ign)' /proc/self/status"
        limit, _, blocked, _, ignored = start(machine, script, *flags).stdout.read().split()
        listing = start(machine, "exec ls /proc/self/fd", *flags, pass_fds=[extra.fileno()])
    assert int(limit) == resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    standard_signals = 2**31 - 1
    assert (int(blocked, 16) | int(ignored, 16)) & standard_signals == 0
    assert listing.stdout.read().split() == [b"0", b"1", b"2", b"3"]  # The last is ls's own.


def test_large_arguments_and_environments_arrive_whole(machine):
    machine.env |= {f"BIG{n}": "e" * 100_000 for n in range(4)}
    done = machine.cli("sandbox", "--", "sh", "-c", "echo $# ${#BIG3}", "sh", *["a" * 99] * 4000)
    assert done.stdout == "4000 100000\n"


def test_without_bubblewrap_nothing_runs(machine):
    machine.env["PATH"] = str(machine.outside)
    done = machine.cli("sandbox", "--", "/bin/echo", "ran")
    assert (done.returncode, done.stdout) == (125, "")
    assert "apt install bubblewrap" in done.stderr


@pytest.mark.parametrize(
    ("complaint", "fix"),
    [
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
        ("bwrap: No permissions to create new namespace", "seccomp=unconfined"),
    ],
)
def test_a_failure_of_bubblewrap_is_quoted_with_its_fix(machine, complaint, fix):
    machine.file(machine.outside / "bwrap", f"#!/bin/sh\necho {complaint} >&2; exit 1").chmod(0o755)
    machine.env["PATH"] = f"{machine.outside}:{machine.env['PATH']}"
    done = machine.cli("sandbox", "--", "echo", "ran")
    assert (done.returncode, done.stdout) == (125, "")
    assert complaint in done.stderr
    assert fix in done.stderr
    machine.serve().python("1").fails().has(complaint, fix)
