"""Python's and R's data frames as tables."""

import pytest


@pytest.mark.parametrize(
    "maker", ["pandas.DataFrame", "polars.DataFrame", "polars.LazyFrame", "pyarrow.table"]
)
def test_a_python_frame_is_read_afresh_each_time(shared, maker):
    shared.python(f"import {maker.partition('.')[0]}\nframe = {maker}({{'v': [111, 222]}})")
    shared.sql("select sum(v) from frame").has("333")
    shared.python(f"frame = {maker}({{'v': [444]}})")
    shared.sql("select sum(v) from frame").has("444")


def test_an_r_frame_is_read_afresh_each_time_even_behind_a_view(shared):
    shared.r("air <- airquality")
    shared.sql("create view ozone as select Ozone from air; select count(Ozone) from air").has(
        "116"
    )
    shared.r("air$Ozone <- 7L")
    shared.sql("select sum(Ozone) from ozone").has("1071")
    shared.sql("show tables").lacks("air")


def test_one_query_joins_both_languages_inside_a_transaction(shared):
    shared.r("my.keys <- data.frame(k = 1:2, label = factor(c('één', NA))); data <- my.keys")
    shared.python("import pandas\nsizes = pandas.DataFrame({'k': [1], 'size': [55]}); data = 1")
    shared.sql("""
        begin;
        create table joined as select d.label, size from sizes join "my.keys" using (k), data d;
        commit;
        from joined order by label
    """).has("één", "55", "NULL", "(2 rows)")


def test_a_real_table_wins_and_then_python(shared):
    shared.r("both_ <- data.frame(origin = 'from R')")
    shared.python("import pandas\nboth_ = pandas.DataFrame({'origin': ['from Python']})")
    shared.sql("create table both_ as select 'from SQL'; from both_").has("from SQL")
    shared.sql("drop table both_; from both_").has("from Python")
    shared.python("del both_")
    shared.sql("from both_").has("from R")


def test_a_statement_on_a_frame_takes_effect_once(shared):
    shared.r("once <- data.frame(n = 1:3)")
    shared.sql("create table log (n int); insert into log from once; from log").has("(3 rows)")


def test_what_is_not_a_frame_is_not_a_table(shared):
    shared.r("number <- 1")
    shared.sql("from number").ok().has("number").lacks("Traceback", "(1 row)")
    shared.sql("from statement").ok().has("statement does not exist")


def test_an_r_frame_needs_no_pandas(client):
    client.python("import sys; sys.modules.update(pandas=None, numpy=None, pyarrow=None)")
    client.r("cars <- mtcars")
    client.sql("select max(hp) from cars").has("335")


def test_looking_for_a_table_does_not_start_r(machine):
    machine.env["R_PROFILE_USER"] = str(machine.file("profile.R", "cat('R has started\\n')\n"))
    client = machine.serve()
    client.sql("from absent").has("absent does not exist").lacks("R has started")
    client.r("1").has("R has started")
