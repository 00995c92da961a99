"""SQL cells on the session's own DuckDB."""

import re

import pytest

ENDLESS = "range(1000000000000000)"


def test_a_result_is_a_table_with_types_and_a_count(shared, snapshot):
    reply = shared.sql("""
        create table pets (name varchar, legs int, seen timestamp_ns, age interval, tags text[]);
        insert into pets values
            ('猫', 4, '2020-02-29 01:02:03.123456789', '14 months', ['a', null]),
            ('', null, 'infinity', null, []), (e'two\\nlines', 0, null, '1 day', null);
        from pets; -- a comment
        select 1 as a, 'NULL' as a, null::int as a;
        from pets where false;
        delete from pets where legs = 4 returning name
    """)
    snapshot("tables.txt", reply.ok().text)


def test_a_statement_without_a_result_shows_nothing(shared):
    shared.sql("create table quiet (a int); set default_null_order = 'nulls_last'").has("[done")
    shared.sql("-- only a comment\n;").has("[done")


def test_semicolons_in_quotes_and_comments_do_not_split(shared):
    code = """select 'a;''b' as "c;d", /* ; /* ; */ ; */ $x$e;f$x$ as g, e'h\\';' as i -- ;"""
    shared.sql(code).has("c;d", "a;'b", "e;f", "h';", "(1 row)")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("describe select 1 as one", "INTEGER"),
        ("summarize select 77 as n", "77"),
        ("show all tables", "column_names"),
        ("pragma version", "library_version"),
        ("explain select 1", "Projection"),
        ("pivot (select 'key' as k, 5 as v) on k using sum(v)", "key"),
        ("prepare twice as select 2 * $1::int; execute twice(21)", "42"),
        ("(values (2), (1)) order by 1", "1\n2\n(2 rows)"),
    ],
)
def test_other_kinds_of_statement_show_their_results(shared, code, expected):
    shared.sql(code).has(expected).lacks("Error")


def test_files_are_tables(home, shared):
    home.file("sales.csv", "item,n\na,20\nb,22\n")
    shared.sql("select sum(n) from 'sales.csv'").has("42")
    path = shared.python("import os; print(os.environ['TMPDIR'])").text.strip() + "/s.parquet"
    shared.sql(f"copy (from 'sales.csv') to '{path}'; from '{path}'").has("2 rows affected", "22")


def test_a_returned_column_is_not_taken_for_the_number_of_rows(shared):
    shared.sql('create table tally ("Count" int)').ok()
    shared.sql('insert into tally values (7) returning "Count"').has("7").lacks("affected")


def test_a_long_result_shows_its_start_in_order(shared):
    reply = shared.sql("select range + 100 as n from range(5000) order by n desc")
    reply.has("5099", "5080", "(5,000 rows, first 20 shown)").lacks("5079")


def test_a_wide_result_is_cut_to_size(shared):
    columns = ", ".join(f"repeat('x', 5000) as c{i}" for i in range(32))
    reply = shared.sql(f"select {columns}").has("…", "2 more columns: c30, c31")
    reply.lacks("[output cut")


@pytest.mark.parametrize("rest", ["", "where range < 3000000"])
def test_an_endless_result_is_not_counted_to_its_end(shared, rest):
    shared.sql(f"from {ENDLESS} {rest}").has("(at least ", "first 20 shown")
    shared.sql("select 6 * 7").has("42")


def test_a_preview_leaves_its_transaction_alive(shared):
    shared.sql(f"begin; create table kept as select 123 as n; from {ENDLESS}; commit")
    shared.sql("from kept").has("123")


def test_a_query_runs_once(shared):
    shared.sql("create sequence ids; select nextval('ids') from range(100)").has("100 rows")
    shared.sql("select nextval('ids')").has("101")


def test_an_error_is_plain_text_and_ends_the_cell(shared):
    reply = shared.sql("create table before (a int); select nope from before; drop table before")
    reply.ok().has("Binder Error", "nope").lacks("Traceback", "row_number")
    shared.sql("select 'x'::int").has("Conversion Error").lacks("row_number")
    shared.sql("from before").has("(0 rows)")


def test_a_syntax_error_runs_nothing_and_spares_the_transaction(shared):
    shared.sql("begin")
    shared.sql("create table never (a int);\nselec 1").ok().has("Parser Error", "LINE 2")
    shared.sql("create table never (a int); rollback").has("[done")


@pytest.mark.parametrize("verb", ["", "create table sums as"])
def test_an_interrupt_stops_a_statement_and_keeps_the_tables(shared, verb):
    slow = f"{verb} select sum(hash(range)) from {ENDLESS}"
    shared.begin("begun", sql=f"create or replace table t as select 'begun'; from t; {slow}")
    shared.send(control="interrupt").has("[interrupted").lacks("Traceback", "Error")
    shared.sql("from t").has("begun")


@pytest.mark.parametrize("code", ["load spatial", "select st_area(1)"])
def test_a_missing_extension_names_the_requirement(shared, code):
    shared.sql(code).ok().has('requirements {"duckdb": ["spatial"]}').lacks("INSTALL")


def test_extensions_are_never_downloaded_unasked(shared):
    shared.sql("select current_setting('autoinstall_known_extensions')").has("false")


def test_a_large_table_spills_into_managed_storage_under_a_memory_limit(machine):
    client = machine.serve(checkpoints=False, sandbox={"limits": {"memory": "400MiB"}})
    temporary = client.python("import os; print(os.environ['TMPDIR'])").text.strip()
    client.sql("select current_setting('memory_limit')").has("200.0 MiB")
    client.sql("create table big as select hash(range) a, hash(-range) b from range(28000000)").ok()
    client.sql("select path from duckdb_temporary_files()").has(temporary)
    settings = client.sql("select current_setting('secret_directory')").text
    assert re.search(re.escape(temporary) + "/.*secrets", settings)
    assert not list(machine.project.iterdir())


def test_sql_works_where_it_is_the_only_language(machine):
    client = machine.serve(languages=["sql"])
    client.sql("create table t as select 42; from t").has("42")
    client.sql("from absent").ok().has("absent does not exist")
    client.python("1").fails()


def test_a_crash_says_that_the_tables_are_gone(machine):
    client = machine.serve(checkpoints=False)
    client.sql("create table t (a int)")
    client.python("import os; os._exit(3)").fails().has("[worker died", "SQL tables")
    client.sql("from t").ok().has("t does not exist")
