"""A session's private storage, and that nothing of it is left behind."""

import signal
from pathlib import Path

import pytest

from support.waiting import until


def temporary_directory(client, **arguments):
    code = "import os; print(os.environ['TMPDIR'])"
    lines = client.python(code, **arguments).text.splitlines()
    return next(Path(line) for line in lines if line.startswith("/"))


def test_temporary_files_outlive_a_restart(client):
    note = temporary_directory(client) / "note"
    assert client.can_write(note)
    client.send(control="restart").has("[restarted")
    assert client.can_read(note)


def test_no_session_can_read_the_storage_of_another(machine):
    owner = machine.serve()
    note = temporary_directory(owner) / "note"
    assert owner.can_write(note)
    assert not owner.can_read(note, session="other")
    machine.env |= {"HOME": str(machine.outside), "XDG_STATE_HOME": str(machine.outside)}
    assert not machine.serve("--writable-root", note.parent).can_read(note)


def test_saved_results_are_read_only_inside(client):
    saved = temporary_directory(client).parent / "results" / "output.txt"
    saved.write_text("text")
    assert client.can_read(saved)
    assert not client.can_write(saved)


def test_caches_work_under_a_read_only_home(machine):
    script = 'mkdir -p "$XDG_CACHE_HOME/fontconfig" "$MPLCONFIGDIR" "$NUMBA_CACHE_DIR"'
    assert machine.cli("sandbox", "--", "sh", "-c", script).returncode == 0
    assert not (machine.home / ".cache").exists()


def test_storage_goes_with_the_command_whatever_is_in_it(machine):
    kept = machine.file("kept")
    script = 'p=$PWD; cd "$TMPDIR" && mkdir -p a/b && ln -s "$p" a/link && chmod 0 a/b a . && pwd'
    result = machine.cli("sandbox", "--", "sh", "-c", script)
    assert result.returncode == 0, result.stderr
    assert not Path(result.stdout.strip()).parent.exists()
    assert kept.exists()


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
def test_storage_and_placeholders_go_with_the_server(machine, ending):
    client = machine.serve("--writable-root", ".")
    storage = temporary_directory(client).parent
    assert (machine.project / ".git").is_dir()
    if ending is None:
        client.process.stdin.close()
    else:
        client.process.send_signal(ending)
    until(lambda: client.process.poll() is not None, "the server to exit")
    assert not storage.exists()
    assert list(machine.project.iterdir()) == []


def test_the_next_start_removes_what_a_killed_server_left(machine):
    killed = machine.serve("--writable-root", ".")
    storage = temporary_directory(killed).parent
    killed.process.kill()
    killed.process.wait()
    machine.serve()
    until(lambda: not storage.exists(), "the storage to go")
    until(lambda: not any(machine.project.iterdir()), "the placeholders to go")


def test_one_server_leaving_does_not_unprotect_another(machine):
    first = machine.serve("--writable-root", ".")
    second = machine.serve("--writable-root", ".")
    assert first.can_write("one")
    assert second.can_write("two")
    first.process.terminate()
    until(lambda: first.process.poll() is not None, "the first server to exit")
    assert not second.can("__import__('os').makedirs('.git/hooks')")
