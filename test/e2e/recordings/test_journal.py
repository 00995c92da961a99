"""What a session's journal holds."""

import base64

from support import until
from support.journals import entries, journals, outline, recorded, text_of


def test_a_session_is_recorded_in_order_from_its_first_cell(machine):
    client = machine.serve(startup={"language": "python", "code": "print('set up')"})
    client.send(control="restart").ok()
    assert not journals(machine)
    client.python("6 * 7", note="The *answer*.").has("42")
    (image,) = client.r("plot(cars)").plots(1).images
    client.python("open('out.csv', 'w')").has("[sandbox")
    client.send(control="restart", note="Afresh.")
    client.send(control="close", note="The end.")

    found = recorded(machine)
    assert outline(found) == [
        *("cell 0", "output", "ending succeeded"),
        *("note", "cell 1", "output", "ending succeeded"),
        *("cell 2", "plot", "ending succeeded"),
        *("cell 3", "output", "refusal", "ending failed"),
        *("restart", "note", "note", "closed"),
    ]
    header = found[0]
    assert (header["version"], header["directory"]) == (1, str(machine.project))
    assert header["policy"] and header["policy"] in client.tools()["send"]["description"]
    cells = [(entry["language"], entry["code"]) for entry in found if entry["kind"] == "cell"]
    assert cells[1:3] == [("python", "6 * 7"), ("r", "plot(cars)")]
    assert text_of(found, "note") == "The *answer*.Afresh.The end."
    assert text_of(found, "output").startswith("set up\n42\n")
    assert "out.csv" in text_of(found, "refusal")
    assert [base64.b64decode(entry["png"]) for entry in found if "png" in entry] == [image]


def test_output_that_nobody_collects_is_recorded_live_and_survives_a_kill(machine, client):
    go = machine.project / "go"
    wait = f"while not os.path.exists({str(go)!r}): time.sleep(0.01)"
    client.begin(python=f"import os, time\n{wait}\nprint(6 * 7, flush=True)\ntime.sleep(600)")
    client.send(python="'refused'", note="Refused too.").fails().has("[busy")
    go.touch()
    until(lambda: "42\n" in text_of(recorded(machine), "output"), "the output in the journal")
    client.process.kill()
    client.process.wait()
    assert outline(recorded(machine)) == ["cell 1", "output"]


def test_a_death_rolls_back_the_cells_of_that_worker_alone(machine):
    client = machine.serve(checkpoints=False)
    client.python("x = 1")
    client.send(control="restart")
    client.python("x = 2")
    client.r("y <- 3")
    client.python("import os; os._exit(1)").fails()
    client.begin(python="import time; time.sleep(600)")
    client.send(control="close")
    assert outline(recorded(machine))[-8:] == [
        *("cell 4", "notice", "ending died", "rollback [2, 4]"),
        *("cell 5", "output", "ending abandoned", "closed"),
    ]


def test_stdin_is_never_recorded(machine, client):
    client.python("len(input('Password: '))", stdin="fake-password\n").has("13")
    client.r("nchar(readline('Password: '))", stdin="fake-password\n").has("13")
    text = journals(machine)[0].read_text()
    assert "Password: " in text_of(recorded(machine), "output") and "fake-password" not in text


def test_a_flood_keeps_its_two_ends_and_the_next_cell_is_whole(machine, client):
    client.python("print('first'); print('€' * 1_000_000); print('last')")
    client.python("print('next')")
    found = recorded(machine)
    text = text_of(found, "output")
    assert text.startswith("first\n€") and text.endswith("€\nlast\nnext\n") and "\ufffd" not in text
    omitted = 3_000_017 - len(text.encode())
    assert len(text.encode()) <= 2**20 + len("next\n")
    assert text_of(found, "notice") == f"recording cut: {omitted} bytes left out"


def test_each_session_has_its_own_journal_which_a_note_can_begin(machine, client):
    client.send(note="A plan.", session="a").ok()
    client.python("1", session="b")
    by_name = {found[0]["session"]: outline(found) for found in map(entries, journals(machine))}
    assert by_name == {"a": ["note"], "b": ["cell 1", "output", "ending succeeded"]}


def test_with_recording_off_a_note_is_not_offered_but_is_accepted(machine):
    client = machine.serve(recording={"enabled": False})
    assert "note" not in client.tools()["send"]["inputSchema"]["properties"]
    client.python("6 * 7", note="Dropped.").ok().has("42")
    assert not journals(machine)


def test_a_note_is_refused_if_the_tool_settings_withdraw_it(machine):
    client = machine.serve(tool={"parameters": {"note": {"enabled": False}}})
    client.python("1", note="Unwanted.").fails().has('unknown argument "note"')
