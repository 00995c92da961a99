"""`control: "undo"`."""

import pytest

from support import until
from support.copies import CRASH, CROWD, copies, saved
from support.journals import outline, recorded
from support.python_index import PythonIndex

both_languages = pytest.mark.parametrize("language", CRASH)


@both_languages
def test_undo_takes_back_one_cell_and_no_more(machine, client, language, snapshot):
    saved(client, language, "x = 5")
    saved(client, language, "x = 6")
    saved(client, language, "x = 0")
    first, second = (client.send(control="undo").ok().text for _ in range(2))
    snapshot(f"undo-{language}.txt", f"{first}\n{second}\n")
    getattr(client, language)("x * 7").ok().has("42")
    assert [line for line in outline(recorded(machine)) if "rollback" in line] == ["rollback [3]"]


@both_languages
def test_undo_goes_before_the_cell_that_comes_with_it(machine, client, language):
    run = getattr(client, language)
    saved(client, language, "x = 6")
    run("x = 0; nope")
    for _ in range(2):
        run("x = x * 7; x", control="undo").ok().has("[restored", "42")
    lines = outline(recorded(machine))
    assert lines[lines.index("cell 4") - 2 :][:4] == ["notice", "rollback [3]", "cell 4", "output"]


def test_undoing_a_first_cell_leaves_the_other_language_alone(client):
    client.python("x = 6")
    client.r("x <- 1")
    client.r("exists('x')", control="undo").ok().has("[restored: R is back at its start", "FALSE")
    client.python("x * 7").has("42")


def test_undoing_the_first_cell_keeps_what_the_startup_code_made(machine):
    client = machine.serve(startup={"language": "python", "code": "x = 6"})
    client.python("x = 0")
    client.python("x * 7", control="undo").ok().has("[restored", "42")


def test_there_is_nothing_to_undo_at_first_or_after_a_restart_or_a_crash(client):
    client.send(control="undo").ok().has("[not undone")
    saved(client, "python", "x = 1")
    client.send(control="restart")
    client.send(control="undo").ok().has("[not undone")
    saved(client, "python", "x = 6")
    client.python(CRASH["python"]).has("[restored")
    client.python("x = 0", control="undo").fails().has("[not undone", "nothing ran")
    client.python("x * 7").has("42")


def test_where_the_state_was_not_kept_undo_changes_nothing(machine, snapshot):
    client = machine.serve(sandbox={"limits": {"processes": 24}})
    saved(client, "python", "x = 1")
    saved(client, "python", CROWD)
    client.python("x = 6")
    snapshot("not-kept.txt", client.send(control="undo").ok().text + "\n")
    client.python("x * 7, {child.poll() for child in crowd}").has("(42, {None})")


def test_undo_is_refused_while_a_cell_runs(client):
    saved(client, "python", "x = 1")
    client.python("x = int(input())").has("[waiting for stdin")
    client.send(control="undo").fails().has("[busy")
    client.send(stdin="6\n").ok()
    client.python("x * 7").has("42")


def test_undo_brings_back_a_sql_table(client):
    saved(client, "sql", "create table t as select 42 as n")
    # The worker declines while one of DuckDB's threads is still at work.
    until(lambda: client.send().ok() and copies(client), "the copy")
    client.sql("drop table t").ok()
    client.send(control="undo").ok().has("[restored: Python, with the default SQL database")
    client.sql("from t").has("42")


def test_undo_says_that_the_other_language_keeps_what_the_cell_assigned(client):
    saved(client, "python", "x = 6")
    client.python("x = r.y = 7").ok()
    client.send(control="undo").has("Files and R's variables were not rolled back")
    client.python("x * r.y").has("42")


def test_packages_that_were_prepared_after_a_checkpoint_are_there_after_an_undo(machine):
    index = machine.enter_context(PythonIndex())
    index.add_wheel("alpha", "1.0")
    machine.env["PIP_INDEX_URL"] = index.simple
    client = machine.serve()
    saved(client, "python", "x = 6")
    client.python("x = 0", requirements={"python": ["alpha"]}).ok().has("[prepared")
    reply = client.python("import alpha; x * 7, alpha.version", control="undo")
    reply.ok().has("[restored", "(42, '1.0')").lacks("[prepared")
