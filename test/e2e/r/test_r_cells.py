"""An R cell behaves as at R's own prompt."""

import pytest

# Padding that takes a cell past the size up to which it is typed line by line.
both_sizes = pytest.mark.parametrize("padding", ["", "# padding\n" * 2000], ids=["small", "large"])


@both_sizes
def test_each_visible_value_prints_and_nothing_else(console, padding):
    reply = console.r(padding + "x <- 5\nx * 3; invisible(x * 7)\n\n# comment\n(y <- x * 11)")
    assert reply.text.splitlines() == ["[1] 15", "[1] 55"]


@both_sizes
def test_the_last_value_outlives_its_cell(console, padding):
    console.r(padding + "invisible(6 * 7)")
    console.r(".Last.value").has("[1] 42")


@pytest.mark.parametrize("bad", ["f(", "1 +", "'open", ")", "'\\d'", "1 |> 2", "'\0'"])
def test_a_syntax_error_runs_nothing(console, bad):
    console.r(f"ran <- TRUE\n{bad}").ok().has("Error").lacks("[waiting", "[running", "parse(")
    console.r("exists('ran')").has("FALSE")


@both_sizes
@pytest.mark.parametrize(
    "failure", ["stop('no')", "invokeRestart('abort')", "structure(1, class = 'unprintable')"]
)
def test_an_error_drops_the_rest_of_the_cell(console, padding, failure):
    console.r("print.unprintable <- function(x) stop('no')")
    console.r(f"{padding}a <- 1\n{failure}; a <- 2\na <- 3").ok().lacks("[interrupted")
    console.r("a").has("[1] 1")


@both_sizes
def test_errors_and_call_stacks_show_none_of_our_frames(console, padding):
    assert console.r(padding + "stop('top')").text.strip() == "Error: top"
    console.r(padding + "sys.nframe()").has("[1] 0")
    console.r(padding + "f <- function() g()\ng <- function() stop('deep')\nf()").has("in g()")
    frames = console.r("traceback()").text.splitlines()
    assert [frame.split(" at ")[0] for frame in frames] == ['3: stop("deep")', "2: g()", "1: f()"]


@both_sizes
def test_a_function_keeps_its_source(console, padding):
    console.r(padding + "f <- function(x)   x # é\ng <- function() {\n  1 # why\n}")
    console.r("f; g").has("function(x)   x", "1 # why")


def test_warnings_wait_for_the_end_of_their_expression(console):
    reply = console.r("f <- function() { warning('late'); message('early') }\nf()\ncat('next')")
    reply.has("early", "Warning message:", "In f() : late", "next")


def test_options_for_warnings_errors_and_prompts_apply(client):
    client.r("options(warn = 2)\nwarning('strict')\ncat('went', 'on')").has("Error").lacks("went")
    client.r("options(error = quote(cat('handled\\n')))")
    client.r("stop('no')\ncat('went', 'on')").has("handled").lacks("went")
    assert client.r("options(prompt = 'R> ', continue = '> ')\nc(1,\n2)").text.strip() == "[1] 1 2"


def test_global_calling_handlers_and_task_callbacks_see_the_users_code(client):
    client.r("globalCallingHandlers(message = function(m) cat('seen\\n'))")
    client.r("message('hello')").has("seen", "hello")
    client.r("id <- addTaskCallback(function(code, ...) { print(code); TRUE })")
    client.r("y <- 6 * 7").has("y <- 6 * 7")


@pytest.mark.parametrize("length", [1990, 2047, 2048, 100_000])
def test_long_lines_of_multibyte_text_arrive_whole(console, length):
    console.r(f"x <- '{'é' * length}'; identical(x, strrep('\\u00e9', {length}))").has("TRUE")


def test_one_expression_may_have_very_many_lines(console):
    console.r("sum(\n" + "1,\n" * 50_000 + "1)").has("50001")


def test_windows_line_ends_are_accepted(console):
    console.r("x <- 6\r\nx * 7\r\n").has("[1] 42")


def test_runaway_recursion_is_an_ordinary_error(console):
    console.r("x <- 6; f <- function() f(); f()").ok().has("Error")
    console.r("local({ old <- options(expressions = 5e5); on.exit(options(old)); f() })").ok()
    console.r("x * 7").has("42")


def test_a_sink_lasts_across_cells(console):
    console.r("sink.number(); diary <- tempfile(); sink(diary)").has("[1] 0")
    console.r("cat('entry', 47 * 53, '\\n')").lacks("2491")
    console.r("sink(); toupper(readLines(diary))").has("ENTRY 2491")


def test_closing_all_connections_leaves_the_console_working(console):
    console.r("nrow(showConnections())").has("[1] 0")
    console.r("sink(tempfile()); closeAllConnections(); 6 * 7").has("42")


def test_the_workspace_and_the_search_path_hold_nothing_of_ours(client):
    client.r("plot(1)").plots(1)
    client.r("ls(all.names = TRUE); list.files(tempdir())").has("character(0)", "character(0)")
    client.r("length(search())").has("[1] 9")
    client.r("rm(list = ls(all.names = TRUE)); plot(2)").plots(1)


def test_masking_base_functions_does_not_reach_the_console(console):
    names = "c('parse', 'eval', 'cat', 'length', 'file.path', 'png', 'identical', 'delayedAssign')"
    console.r(f"for (name in {names}) assign(name, function(...) stop('masked'))")
    console.r("# padding\n" * 2000 + "plot(1)").plots(1).lacks("masked")
    console.r("f(").has("unexpected").lacks("masked")


def test_output_of_r_and_of_child_processes_keeps_its_order(console):
    reply = console.r("{ cat('a'); system('printf b'); message('c'); system('echo d >&2'); 1 }")
    assert reply.text.splitlines() == ["abc", "d", "[1] 1"]


def test_an_unfinished_line_shows_while_the_cell_runs(console):
    console.begin("working", r="{ cat('working'); repeat {} }")
    console.send(control="interrupt").has("[interrupted")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("?sum", "Sum of Vector Elements"),
        ("help(package = 'splines')", "interpSpline"),
        ("example(rev)", "rev>"),
        ("f <- tempfile(); writeLines(toupper('shown'), f); file.show(f)", "SHOWN"),
        ("page(6 * 7)", "42"),
        ("View(head(cars))", "speed dist"),
        ("utils::View(head(cars))", "speed dist"),
        ("browseURL('report.html')", "no browser here to open report.html"),
        ("edit(sum)", "no editor here"),
    ],
)
def test_what_would_open_a_window_prints_instead(console, code, expected):
    console.r(code).has(expected).lacks("\b", "[waiting", "[running")
