"""`sandcell view` over plain HTTP: who gets an answer, and how a journal is followed."""

import json
import re
from pathlib import Path

import pytest

from support.viewer import Journal, Viewer, cell, output


def read_until(events, wanted: dict) -> list[dict]:
    """The entries that come before an event with these fields."""
    entries = []
    for event in events:
        data = json.loads(event.data)
        if wanted.items() <= data.items():
            return entries
        if event.name == "entry":
            entries.append(data)
    raise AssertionError(f"the stream ended without {wanted}")


def test_recordings_are_shown_only_for_the_token_of_this_run(machine):
    Journal(machine, "one", directory="/private")
    viewer, other = Viewer(machine), Viewer(machine)

    for path in ("/recordings/", "/recordings/one"):
        for wrong in (None, "Bearer ", f"Bearer {other.token}", f"Bearer {viewer.token[:-1]}"):
            refused = viewer.get(path, {"Authorization": wrong})
            assert refused.status == 401
            assert "private" not in refused.text
    assert "/private" in viewer.get("/recordings/").text
    assert "/private" in next(viewer.get("/recordings/one").events()).data
    assert viewer.token not in viewer.get("/", {"Authorization": None}).text + machine.log_text()


def test_it_answers_only_to_reading_by_a_loopback_name(machine):
    viewer = Viewer(machine)
    port = viewer.address.port
    assert viewer.address.hostname == "127.0.0.1"

    for path in ("/", "/recordings/"):
        assert viewer.get(path, {"Host": f"localhost:{port}"}).status == 200
        assert viewer.get(path, {"Host": f"rebound.example:{port}"}).status == 403
        assert viewer.get(path, {"Origin": "https://page.example"}).status == 403
        assert viewer.get(path, method="DELETE").status == 405


def test_no_path_leads_to_a_file_outside_the_recordings(machine):
    outside = Journal(machine, "../outside").file.resolve()
    inside = Journal(machine, "inside").file
    inside.with_name("link.jsonl").symlink_to(outside)
    viewer = Viewer(machine)

    assert viewer.get("/recordings/inside").status == 200
    for name in ("../outside", "..%2Foutside", outside.with_suffix(""), "link"):
        assert viewer.get(f"/recordings/{name}").status == 404
    assert viewer.get("/main.js").status == 200
    assert viewer.get(f"/../../../..{outside}").status == 404


def test_no_answer_may_be_stored_or_load_anything_from_elsewhere(machine):
    Journal(machine, "one")
    viewer = Viewer(machine)

    for path in ("/", "/recordings/", "/recordings/one", "/absent"):
        headers = viewer.get(path).headers
        assert headers["Cache-Control"] == "no-store"
        assert headers["Referrer-Policy"] == "no-referrer"
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; ")
        assert "unsafe" not in headers["Content-Security-Policy"]


def test_a_journal_is_followed_through_torn_lines_until_it_is_pruned(machine):
    journal = Journal(machine, "one")
    journal.add(cell(1, "first"), output("whole"))
    journal.write('{"kind": "outp\n{"kind": "output", "te')
    viewer = Viewer(machine)

    events = viewer.get("/recordings/one?skip=1").events()
    assert read_until(events, {"unreadable": 1}) == [output("whole")]
    journal.write('xt": "in two writes"}\n')
    journal.file.unlink()
    rest = [json.loads(event.data) for event in events if event.name == "entry"]
    assert rest == [output("in two writes")]
    assert viewer.get("/recordings/").json()["sessions"] == []


def test_a_journal_of_a_later_format_is_listed_and_says_why_it_cannot_be_shown(machine):
    Journal(machine, "later", version=2)
    viewer = Viewer(machine)

    assert [session["id"] for session in viewer.get("/recordings/").json()["sessions"]] == ["later"]
    assert "Upgrade sandcell" in viewer.get("/recordings/later").text


@pytest.mark.memory
def test_a_large_journal_is_never_held_in_memory(machine):
    journal = Journal(machine, "large")
    journal.add(*[output("x" * 2**16)] * 400, {"kind": "closed"})
    viewer = Viewer(machine)

    assert len(read_until(viewer.get("/recordings/large").events(), {"kind": "closed"})) == 400
    status = Path(f"/proc/{viewer.process.pid}/status").read_text()
    peak = int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024
    assert peak < journal.file.stat().st_size


def test_the_start_of_an_id_chooses_a_recording_and_mistakes_name_their_fix(machine):
    Journal(machine, "abcdef")
    viewer = Viewer(machine, "abc")
    assert viewer.url.endswith("&id=abcdef")

    unknown = machine.cli("view", "xyz")
    assert (unknown.returncode, unknown.stdout) == (2, "")
    assert "sandcell recordings" in unknown.stderr
    taken = machine.cli("view", "--port", viewer.address.port)
    assert (taken.returncode, taken.stdout) == (2, "")
    assert "Leave out --port" in taken.stderr
