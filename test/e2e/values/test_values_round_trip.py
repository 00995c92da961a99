from pathlib import Path

import pytest

GENERATORS = (Path(__file__).parent / "random_values.R").read_text()
ROUND_TRIP = """
set.seed(6)
for (i in 1:{count}) {{
  sent <- {generator}()
  py$crossed <- sent
  back <- py$crossed
  if (!identical(back, sent)) {{
    dput(sent)
    dput(back)
    break
  }}
}}
cat("stopped at", i, identical(back, sent))
"""


@pytest.mark.parametrize("library", ["pandas", "pandas alone", "polars", "plain"])
def test_a_random_frame_comes_back_identical(session_with, library):
    code = GENERATORS + ROUND_TRIP.format(count=80, generator="random_frame")
    session_with(library).r(code).has("stopped at 80 TRUE")


def test_a_random_nested_list_comes_back_identical(shared):
    code = GENERATORS + ROUND_TRIP.format(count=80, generator="random_list")
    shared.r(code).has("stopped at 80 TRUE")


@pytest.mark.parametrize(
    "value",
    [
        "mtcars",
        "iris[c(3, 99), ]",
        "data.frame()",
        "iris[, 0]",
        "data.frame(a = 1:2, a = 3:4, check.names = FALSE)",
        "data.frame(a = I(list(1L, c('x', 'y'))), z = c(1i, NA))",
        "matrix(c(1.5, NA, NaN, 4, 5, 6), 2)",
        "matrix(c(1L, NA, 3L, 4L), 2)",
        "matrix(c('é', NA), 1)",
        "matrix(numeric(), 0, 3)",
        "array(c(TRUE, FALSE, NA), 2:4)",
        "factor(c('b', NA, 'a'), c('b', 'a'), ordered = TRUE)",
        "c(strrep('é', 50000), NA)",
    ],
)
def test_an_r_value_comes_back_identical(shared, value):
    shared.r(f"sent <- {value}; py$crossed <- sent; identical(py$crossed, sent)").has("[1] TRUE")


def test_a_polars_frame_keeps_its_types(session_with):
    session_with("polars").python("""
import polars as pl
sent = pl.DataFrame({
    "n": [2**60, None], "x": [float("nan"), None], "s": ["é", None],
    "day": [date(2020, 2, 29), None],
    "at": [datetime(2020, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo")), None], "took": [timedelta(1), None],
    "f": pl.Series(["b", None], dtype=pl.Enum(["b", "a"])),
})
r.crossed = sent
r.crossed.equals(sent), r.crossed.schema == sent.schema
""").has("(True, True)")


def test_a_column_that_python_replaced_does_not_get_its_old_class(shared):
    shared.r("d <- data.frame(day = Sys.Date(), at = .POSIXct(0, 'UTC'))")
    shared.python("d = r.d; d['day'] = 1.5; d['at'] = d['at'].dt.tz_convert('Asia/Tokyo')")
    shared.r("cat(class(py$d$day), format(py$d$at))").has("numeric 1970-01-01 09:00:00")
