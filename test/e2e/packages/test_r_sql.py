"""SQL cells on a DBI connection that R has selected, and the names that lead out of R."""

import pytest

from support import Machine


@pytest.fixture(scope="module")
def sqlite():
    with Machine() as machine:
        client = machine.serve()
        client.r("db <- DBI::dbConnect(RSQLite::SQLite()); .console$sql_connection(db)").ok()
        yield client


def test_statements_run_in_turn_on_the_selected_connection(sqlite):
    cell = """
        create table t(n integer, s text); -- a comment; with a semicolon
        create trigger twice after insert on t begin update t set n = n * 2 where s = new.s; end;
        insert into t values (1, 'é;''x'), (null, '') /* ; */;
        select * from t;
    """
    assert sqlite.sql(cell).ok().text.strip().splitlines() == [
        "(4 rows affected)",
        "",
        "n        s",
        "integer  character",
        "2        é;'x",
        "NULL     ''",
        "(2 rows)",
    ]
    sqlite.r("DBI::dbExistsTable(.console$sql_connection(), 't')").has("TRUE")


def test_a_preview_is_short_even_of_an_endless_result(sqlite):
    cell = """with recursive c(n) as (select 1 union all select n + 1 from c)
        select n, hex(zeroblob(9000)) as wide from c"""
    reply = sqlite.sql(cell).ok().has("…", "(at least 20 rows, first 20 shown)")
    assert len(reply.text) < 9000


def test_an_error_is_text_and_stops_the_cell(sqlite):
    reply = sqlite.sql("select 111; select nope; select 222")
    reply.ok().has("111", "no such column: nope").lacks("222")


def test_only_a_connection_can_be_selected(sqlite):
    sqlite.r(".console$sql_connection('db')").has("expected a DBI connection or NULL")
    sqlite.sql("select sqlite_version() as v").has("(1 row)")


def test_assigning_to_python_leaves_nothing_in_the_workspace(client):
    client.r("py$n <- 6; ls(all.names = TRUE)").has("character(0)")
    client.r("py <- 'mine'; py").has("mine")
    client.python("r.py * int(n)").has("mine" * 6)
