"""R's ways to read input take it from the cell's stdin, never from the cell's later lines."""

import pytest

END = "\x04"


@pytest.mark.parametrize(
    ("code", "stdin", "expected"),
    [
        ("toupper(readline('> '))", "oslo\n", "OSLO"),
        ("toupper(readLines(stdin(), 2))", "é\nb\n", '"É" "B"'),
        ("nchar(readLines(stdin(), 1))", "é" * 5000 + "\n", "5000"),
        ("sum(scan())", "20 21\n1\n\n", "42"),
        ("menu(c('a', 'b')) * 21", "2\n", "42"),
        ("select.list(c('a', 'b'))", "2\n", '[1] "b"'),
        ("askYesNo('Sure?')", "y\n", "TRUE"),
        ("x <- readline(); system('head -n 1 | tr a-z A-Z')", "mine\nyours\n", "YOURS"),
        ("toupper(readLines(stdin()))", "a\nb" + END, '"A" "B"'),
        ("toupper(readLines('stdin'))", "a\nb\n" + END, '"A" "B"'),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_input_that_comes_with_the_cell_is_read(console, code, stdin, expected):
    console.r(f"{code}\ncat('later', 'line')", stdin=stdin).has(expected, "later line")


def test_a_read_shows_its_prompt_and_waits(console):
    console.r("toupper(readline('Town? '))\n6 * 7").has("Town?", "[waiting for stdin").lacks("42")
    console.send(stdin="oslo\n").has("OSLO", "42")


def test_the_browser_reads_stdin_and_the_cell_goes_on_afterwards(console):
    reply = console.r("f <- function(n) { browser(); n * 3 }\nf(111)\n6 * 7")
    reply.has("Browse[1]>", "[waiting for stdin")
    console.send(stdin="stop('slip')\n").has("slip", "Browse[1]>", "[waiting for stdin")
    console.send(stdin="n * 2\nc\n").has("222", "333", "42")


def test_quitting_the_browser_drops_the_rest_of_the_cell(console):
    console.r("browser()\n6 * 7", stdin="Q\n").ok().lacks("42", "[waiting")
    console.r("6 * 8").has("48")


def test_debug_steps_through_a_function(console):
    reply = console.r("f <- function() {\n  y <- 6\n  y * 7\n}\ndebug(f); f()", stdin="n\nn\nn\n")
    reply.has("debugging in: f()", "y <- 6", "y * 7", "42")


def test_recover_offers_the_users_frames(console):
    console.r("options(error = recover); f <- function(n) stop('no')")
    console.r("f(21)").has("1: f(21)", "Selection:", "[waiting for stdin")
    console.send(stdin="1\nn * 2\nc\n0\n").has("42").lacks("[waiting")


@pytest.mark.parametrize("code", ["readline()", "scan()", "browser()", "menu(c('a', 'b'))"])
def test_the_end_of_input_ends_the_read_and_not_r(console, code):
    console.r(f"x <- 6; {code}", stdin=END).ok().lacks("[waiting", "[running")
    console.r("x * as.numeric(readline())", stdin="7\n").has("42")
