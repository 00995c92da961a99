"""Where journals are kept: who can reach them, how they are listed, and when they go."""

import os
import resource
import shutil
import time
from pathlib import Path

import pytest

from support import until
from support.journals import directory, journals, outline, recorded, text_of

SAMPLE = Path(__file__).parent / "samples/format-1.jsonl"
DAY = 24 * 3600


def store_sample(machine, name, days_old=0):
    directory(machine).mkdir(parents=True, exist_ok=True)
    path = Path(shutil.copy(SAMPLE, directory(machine) / f"{name}.jsonl"))
    os.utime(path, (time.time() - days_old * DAY,) * 2)
    return path


@pytest.mark.parametrize("state", [None, "elsewhere/state"])
def test_journals_are_private_and_hidden_even_beneath_a_writable_home(machine, state):
    if state:
        machine.env["XDG_STATE_HOME"] = str(machine.home / state)
    client = machine.serve("--writable-root", machine.home)
    assert client.can_write(machine.home / "allowed")
    (journal,) = (machine.home / (state or ".local/state") / "sandcell").rglob("*.jsonl")
    assert [path.stat().st_mode & 0o777 for path in (journal, journal.parent)] == [0o600, 0o700]
    assert not client.can_read(journal)
    assert not client.can_write(journal)
    assert not client.can(f"os.remove({str(journal)!r})")
    for parent in journal.parents[:4]:
        assert not client.can(f"os.rename({str(parent)!r}, {str(machine.home / 'moved')!r})")


def test_a_file_that_cannot_grow_fails_no_cell_and_catches_up_later(machine, client):
    client.python("x = 6", note="Longer than the log, which the limit binds too. " * 200)
    (journal,) = journals(machine)
    pid, limit = client.process.pid, resource.RLIMIT_FSIZE
    usual = resource.prlimit(pid, limit)
    torn = journal.stat().st_size + 20
    resource.prlimit(pid, limit, (torn, usual[1]))
    client.python("x * 7").ok().has("42")
    client.python("x * 8").ok().has("48")
    assert journal.stat().st_size == torn
    assert machine.cli("recordings").stdout.splitlines()[1].split()[3] == "1"

    resource.prlimit(pid, limit, usual)
    client.python("x * 9").ok()
    assert text_of(recorded(machine), "output") == "42\n48\n54\n"
    until(lambda: "cannot write" in machine.log_text(), "the warning")
    assert machine.log_text().count("cannot write") == 1


def test_a_directory_that_cannot_be_made_fails_no_cell(machine):
    machine.file(directory(machine), "in the way")
    machine.serve().python("6 * 7").ok().has("42")
    until(lambda: "cannot create" in machine.log_text(), "the warning")


def test_old_journals_go_after_the_first_cell_but_never_a_live_one(machine):
    machine.serve().send(note="Live, and idle for long.")
    (live,) = journals(machine)
    os.utime(live, (0, 0))
    old, recent = store_sample(machine, "old", 8), store_sample(machine, "recent", 6)
    client = machine.serve(recording={"keep_days": 7})
    client.python("1")
    client.process.terminate()
    client.process.wait()  # It finishes its pruning first.
    assert (live.exists(), old.exists(), recent.exists()) == (True, False, True)


def test_a_session_stops_recording_at_max_size(machine):
    client = machine.serve(recording={"max_size": "16KiB"})
    for _ in range(5):
        client.python("print('x' * 4000)").ok()
    client.send(control="close")
    assert journals(machine)[0].stat().st_size <= 16384
    assert outline(recorded(machine))[-2:] == ["notice", "closed"]
    assert "recording.max_size" in text_of(recorded(machine), "notice")


def test_the_list_shows_live_and_stored_sessions_and_names_what_it_cannot_read(machine, client):
    machine.env["TZ"] = "UTC-2"
    assert machine.cli("recordings").stdout.startswith("No recordings in ")
    client.python("1", session="fit")
    (live,) = journals(machine)
    store_sample(machine, "20250301-140509-3fa2c1", 1)
    machine.file(directory(machine) / "later.jsonl", '{"kind": "header", "version": 2}\n')

    done = machine.cli("recordings")
    titles, first, second = (line.split(maxsplit=7) for line in done.stdout.splitlines())
    assert titles == ["ID", "STARTED", "CELLS", "LANGUAGES", "STATE", "SESSION", "DIRECTORY"]
    assert [first[0], *first[3:]] == [live.stem, "1", "python", "live", "fit", str(machine.project)]
    assert " ".join(second) == (
        "20250301-140509-3fa2c1 2025-03-01 16:05 4 python,r,sql ended ci/ozone /srv/air quality"
    )
    assert done.returncode == 0 and "later.jsonl is in format 2" in done.stderr


def test_a_journal_of_format_1_is_still_read_whole(machine):
    store_sample(machine, "sample")
    done = machine.cli("export", "sample", "--format", "md")
    assert (done.returncode, done.stderr) == (0, "")
    for part in ("*µg/m³*", "Errno 30", "read_only profile", "plot(airquality)", "range(1e12)"):
        assert part in done.stdout
