"""Getting the default connection, and selecting another."""

import pytest

SQLITE = "import sqlite3; lite = sqlite3.connect(':memory:'); _console.sql_connection(lite)"


@pytest.fixture
def lite(shared):
    shared.python(SQLITE).has("[done")
    yield shared
    shared.python("_console.sql_connection(None)").has("[done")


def test_python_shares_the_default_connection(shared):
    shared.python("_ = _console.sql_connection().execute('create table t as select 42')")
    shared.sql("from t").has("42")


def test_a_closed_default_connection_is_replaced(shared):
    shared.python("_console.sql_connection().close()")
    shared.sql("select 6 * 7").has("42")


def test_only_a_connection_can_be_selected(shared):
    shared.python("_console.sql_connection('a.db')").has("TypeError", "DB-API", "str")
    shared.sql("pragma version").has("library_version")


def test_none_goes_back_to_the_same_duckdb(shared):
    shared.sql("create table mine as select 42")
    shared.python(SQLITE + "\n_console.sql_connection() is lite").has("True")
    shared.sql("select * from mine").has("no such table")
    shared.python("_console.sql_connection(None)")
    shared.sql("select * from mine").has("42")


def test_cells_run_on_sqlite(lite, snapshot):
    reply = lite.sql("""
        create table t (n integer, s text);
        create trigger stamp after insert on t begin
            update t set s = case when n = 1 then 'a;b' end;
        end;
        insert into t (n) values (1), (2);
        select * from t;
        select nope from t
    """)
    snapshot("sqlite.txt", reply.ok().text)


def test_an_endless_sqlite_query_is_previewed_or_interrupted(lite):
    endless = "with recursive c(n) as (select 1 union all select n + 1 from c)"
    lite.sql(f"{endless} select n from c").has("(at least ")
    lite.begin("begun", sql=f"select 'begun'; {endless} select count(*) from c")
    lite.send(control="interrupt").has("[interrupted").lacks("Error")
    lite.sql("select 6 * 7").has("42")


# Stands for a library in which an interrupt lands, and which makes `outcome` of it.
CARELESS = """
import signal, sys, types
def careless(*_):
    try:
        return signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        pass
    {outcome}
"""
PLACES = {
    "between statements": "sys.stdout = types.SimpleNamespace(write=careless, closed=False)",
    "in a driver": "cursor = types.SimpleNamespace(execute=careless, close=int, description=None)\n"
    "_console.sql_connection(types.SimpleNamespace(cursor=lambda: cursor))",
}


@pytest.mark.parametrize("outcome", ["pass", "raise RuntimeError('stopped')"])
@pytest.mark.parametrize("place", PLACES)
def test_an_interrupt_that_a_library_swallows_or_disguises_stops_the_cell(shared, place, outcome):
    shared.python(CARELESS.format(outcome=outcome) + PLACES[place]).has("[done")
    reply = shared.sql("select 1; create table too_late (a int)")
    shared.python("sys.stdout = sys.__stdout__; _console.sql_connection(None)")
    reply.has("[interrupted").lacks("Error")
    shared.sql("from too_late").has("does not exist")


def test_a_dbi_connection_is_selected_in_r(shared):
    shared.r("""
        con <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
        DBI::dbWriteTable(con, "cars", mtcars)
        .console$sql_connection(con)
    """)
    shared.sql("select max(hp) from cars; select sqlite_version()").has("335", "1 row", "3.")
    shared.r(".console$sql_connection(NULL)")
    shared.sql("pragma version").has("library_version")
