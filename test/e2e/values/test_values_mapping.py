import pytest


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("NULL", "None"),
        ("NA", "None"),
        ("3L", "3"),
        ("c(1, NA, NaN)", "[1.0, None, nan]"),
        ("character()", "[]"),
        ("iconv('é', 'UTF-8', 'latin1')", "'é'"),
        ("c(a = 1L, 2L)", "{'a': 1, 1: 2}"),
        ("table(c('x', 'y', 'x'))", "{'x': 2, 'y': 1}"),
        ("list(1, list(b = TRUE))", "[1.0, {'b': True}]"),
        ("as.raw(c(0, 255))", r"b'\x00\xff'"),
        ("as.Date('2020-02-29')", "datetime.date(2020, 2, 29)"),
        ("as.difftime(2, units = 'days')", "datetime.timedelta(days=2)"),
        ("as.POSIXlt('2020-01-01 09:00', 'Asia/Tokyo')", "9, 0, tzinfo=zoneinfo.ZoneInfo(key='As"),
        ("bit64::as.integer64('9007199254740993')", "9007199254740993"),
        ("factor(c('u', NA))", "['u', None]"),
        ("matrix(1:6, 2)", "[[1, 3, 5], [2, 4, 6]]"),
        (
            "data.frame(a = c(1L, NA), row.names = c('x', 'y'))",
            "{'_row': ['x', 'y'], 'a': [1, None]}",
        ),
    ],
)
def test_python_reads_r_values_with_no_library(session_with, r, python):
    client = session_with("plain")
    client.r(f"v <- {r}")
    client.python("print('got', repr(r.v))").has("got ", python)


@pytest.mark.parametrize(
    ("python", "r"),
    [
        ("None", "NULL"),
        ("[True, None]", "c(TRUE, NA)"),
        ("(1, 2.5, None, float('nan'))", "c(1, 2.5, NA, NaN)"),
        ("range(1, 4)", "1:3"),
        ("-2**31", "bit64::as.integer64('-2147483648')"),
        ("[2**53 + 1, 0.5]", "list(bit64::as.integer64('9007199254740993'), 0.5)"),
        ("{'a': [1, 'é'], 'b': {}}", "list(a = list(1L, 'é'), b = setNames(list(), character()))"),
        ("datetime(1970, 1, 1, 0, 0, 1)", ".POSIXct(1, 'UTC')"),
        (
            "datetime(1970, 1, 1, tzinfo=timezone(timedelta(hours=1)))",
            ".POSIXct(-3600, '<+0100>-01:00')",
        ),
        ("[np.float32(0.5), pd.NA]", "c(0.5, NA)"),
        ("np.arange(6).reshape(2, 3)", "matrix(0:5, 2, byrow = TRUE)"),
        ("np.array(['2020-02-29', 'NaT'], 'M8[D]')", "as.Date(c('2020-02-29', NA))"),
        ("pd.Series([1.5, None], index=['a', 'b'])", "c(a = 1.5, b = NA)"),
        ("pd.concat([pd.Series(['a', 'é', None])] * 2).values[1:4]", "c('é', NA, 'a')"),
        ("pd.Series([1, None], dtype='int64[pyarrow]')", "c(1L, NA)"),
        ("pd.DataFrame({'k': ['a'], 'n': [1]}).groupby('k').sum()", "data.frame(k = 'a', n = 1L)"),
        ("pd.DataFrame({'d': [date(1970, 1, 2), None]})", "data.frame(d = .Date(c(1, NA)))"),
        ("pl.Series(['b', None, 'a'], dtype=pl.Categorical)", "factor(c('b', NA, 'a'))"),
    ],
)
def test_r_gets_python_values(shared, python, r):
    shared.python(f"r.v = 'stale'; r.v = {python}")
    shared.r(f"if (identical(v, {r})) 'same' else dput(v)").has('"same"')


def test_pandas_columns_have_their_natural_dtypes(shared):
    shared.r(
        "d <- data.frame(i = 1:2, j = c(1L, NA), b = NA, f = gl(2, 1), t = .POSIXct(0, 'CET'))"
    )
    reply = shared.python("d = r.d; d.iloc[0, 0] = 5; print(*d.dtypes)")
    reply.has("int64 Int64 boolean category datetime64[us, CET]")


def test_sql_reads_an_r_frame_with_its_types_and_no_other_library(session_with):
    client = session_with("plain")
    client.r("""typed <- data.frame(
      c1 = c(1L, NA), c0 = c(NaN, NA), `a"b` = c("é", NA), b = c(TRUE, NA),
      f = factor(c("it's", NA)),
      day = .Date(c(1, NA)), at = .POSIXct(c(1.5, NA)), took = .difftime(c(2, NA), "hours"),
      big = bit64::as.integer64(c("9007199254740993", NA)), check.names = FALSE)
    empty <- typed[0, ]""")
    client.sql("""select concat_ws('|', c1, c0, "a""b", b, f) from typed""").has(
        "1|nan|é|true|it's"
    )
    reply = client.sql('select day, epoch_ms("at"), took::varchar, big from typed')
    reply.has("1970-01-02", "1500", "02:00:00", "9007199254740993")
    client.sql("select count(*) * 111 from typed where columns(*) is null").has("111")
    client.sql("select count(*) + 222 from empty").has("222")
