import pytest


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("r.v = {'a': [1, {2}]}", "cannot convert a value of type set to R, at v['a'][1]"),
        ("r.v = pd.DataFrame({'c': [1, object()]})", "type object to R, at v['c'][1]"),
        ("r.v = 2**63", "an int beyond the range of integer64"),
        ("r.v = np.array([2**63], 'u8')", "a uint64 beyond the range of integer64"),
        ("r.v = {'s': 'a\\0b'}", "a str with a NUL character to R, at v['s']"),
        ("r.v = pd.Series(['a\\0b'])", "a str with a NUL character"),
        ("r.v = {(1, 2): 3}", "a key of type tuple"),
        ("x = []; x.append(x); r.v = x", "a list that contains itself to R, at v[0]"),
        ("x = []\nfor _ in range(5000): x = [x]\nr.v = x", "nested more than 64 deep"),
        ("r.nowhere", "R has no variable 'nowhere'"),
        ("r.mean", "cannot convert a function from R, at mean"),
    ],
)
def test_python_is_told_what_cannot_cross_and_r_keeps_its_value(shared, code, message):
    shared.python("r.v = 111")
    shared.python(code).has(message).lacks("_sandcell", "contextlib")
    shared.r("v").has("[1] 111")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("py$v <- list(a = list(1, globalenv()))", "(type environment) from R, at v$a[[2]]"),
        ("py$v <- list(model = y ~ x)", "class formula (type language) from R, at v$model"),
        ("py$v <- data.frame(m = I(diag(2)))", "a column that is a matrix from R, at v$m"),
        ("py$v <- c('a', '\\xff')", "text that is not valid UTF-8 from R, at v[2]"),
        ("py$v <- list(a = 1, a = 2)", "the name 'a' more than once"),
        ("py$v <- .Date(Inf)", "a Date that is out of range"),
        ("x <- list(); for (i in 1:5000) x <- list(x); py$v <- x", "nested more than 64 deep"),
        ("py$nowhere", "Python has no variable 'nowhere'"),
        ("py$sys", "cannot convert a value of type module to R, at sys"),
        ("py[[1]]", "must be one string"),
    ],
)
def test_r_is_told_what_cannot_cross_and_python_keeps_its_value(shared, code, message):
    shared.r("py$v <- 111L")
    shared.r(code).has("Error", message)
    shared.python("v").has("111")


def test_the_deepest_list_that_is_allowed_crosses(shared):
    code = "x <- 1; for (i in 1:64) x <- list(a = x); py$x <- x; identical(py$x, x)"
    shared.r(code).has("[1] TRUE")


def test_a_missing_name_is_an_attribute_error(shared):
    shared.python("hasattr(r, 'nowhere'), hasattr(r, 'pi')").has("(False, True)")


def test_no_file_is_left_behind(shared):
    shared.r("py$v <- 1; py$v; try(py$nowhere); try(py$v <- sum)")
    shared.python("r.v = 1; r.v; hasattr(r, 'nowhere'); r.v = {1}")
    left = "list(pathlib.Path(os.environ['TMPDIR']).rglob('value-*'))"
    shared.python(f"import os, pathlib; print('left', {left})").has("left []")


def test_without_bit64_a_large_integer_is_an_exact_double_or_an_error(client):
    client.r(".libPaths(character(), include.site = FALSE); system.file(package = 'bit64')").has(
        '""'
    )
    client.python("fits = [-2**53, 2**31, None]; too_fine = 2**53 + 1")
    client.r("identical(py$fits, c(-2^53, 2^31, NA))").has("[1] TRUE")
    client.r("py$too_fine").has("Error", "bit64", "too_fine")
