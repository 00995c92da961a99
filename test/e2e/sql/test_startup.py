"""The `startup` setting."""

import pytest

# Start-up code, a cell that changes what it made, and one that shows it.
CELLS = {
    "python": ("n = 41", "n += 1", "n"),
    "r": ("n <- 41", "n <- n + 1", "n"),
    "sql": ("create table t as select 41 as n", "update t set n = n + 1", "from t"),
}


@pytest.mark.parametrize("language", CELLS)
def test_startup_code_runs_once_and_again_after_a_restart(machine, language):
    code, change, show = CELLS[language]
    client = machine.serve(startup={"language": language, "code": code})
    run = getattr(client, language)
    run(change).ok()
    run(show).has("42")
    run(show, control="restart").has("41")


@pytest.mark.parametrize("language", CELLS)
def test_failed_startup_code_withholds_the_cell(machine, language):
    code = "select nope" if language == "sql" else "nope"
    client = machine.serve(startup={"language": language, "code": code})
    client.python("ran = True").fails().has("nope", "[startup failed")
    client.python("'ran' in dir()").has("False")


def test_startup_code_can_select_the_first_cells_connection(machine):
    code = "import sqlite3; _console.sql_connection(sqlite3.connect(':memory:'))"
    client = machine.serve(startup={"language": "python", "code": code})
    client.sql("select sqlite_version()").has("3.", "(1 row)")
