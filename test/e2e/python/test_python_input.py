"""Every way to read input."""

import pytest

WAITING = "[waiting for stdin"


@pytest.mark.parametrize(
    "read",
    [
        "input()",
        "getpass.getpass()",
        "sys.stdin.readline()",
        "next(sys.stdin)",
        "sys.stdin.read(4)",
        "sys.stdin.buffer.readline().decode()",
        "next(fileinput.input())",
        "os.read(0, 9).decode()",
        "await asyncio.to_thread(input)",
    ],
)
def test_a_read_waits_and_gets_its_text(console, read):
    cell = f"import asyncio, fileinput, getpass, os, sys\n({read}).strip().upper()"
    console.python(cell).has(WAITING).lacks("Warning")
    console.send(stdin="café\n").has("CAF")


def test_each_prompt_is_shown_before_its_wait(console):
    console.python("input('First? ') + input('Second? ')").has("First?", WAITING)
    console.send(stdin="a\n").has("Second?", WAITING)
    console.send(stdin="b\n").has("'ab'")


def test_reading_to_the_end_leaves_input_working(console):
    console.python("import sys\nlen(sys.stdin.read())", stdin="ab\n" * 50_000 + "\4").has("150000")
    console.python("open(0).read()", stdin="all\n\4").has("'all\\n'")
    console.python("input()", stdin="\4").has("EOFError").lacks("_sandcell")
    console.python("input()", stdin="again\n").has("'again'")


def test_unread_input_does_not_reach_the_next_cell(console):
    console.python("import sys\nsys.stdin.read(1)", stdin="old\n" * 3000).has("'o'")
    console.python("input()", stdin="new\n").has("'new'")


def test_a_child_gets_the_lines_that_the_cell_left(console):
    cell = "import os\ninput()\nos.system('read line; echo got $line')"
    console.python(cell, stdin="one\ntwo\n").has("got two")


def test_the_debugger_stops_in_a_cell(console):
    console.python("def f(n):\n    breakpoint()\n    return n * 3\nf(111)").has("(Pdb)", WAITING)
    console.send(stdin="where\np n * 2\n").has("f(111)", "222").lacks("_sandcell", "worker.py")
    console.send(stdin="c\n").has("333")
    console.begin(python="while True: pass")
    console.send(control="interrupt").has("[interrupted")


def test_stepping_off_the_end_of_a_cell_leaves_the_debugger(console):
    console.python("breakpoint()\nx = 6", stdin="step\n" * 20).lacks("_sandcell", WAITING)
    assert console.python("x * 7").text.strip() == "42"


def test_quitting_the_debugger_keeps_the_variables(console):
    console.python("x = 6\nbreakpoint()\nx = 0", stdin="q\n").ok().lacks(WAITING)
    console.python("x * 7").has("42")


def test_the_last_error_can_be_debugged(console):
    console.python("def f(n): 1 / 0\nf(21)")
    console.python("import pdb\npdb.pm()", stdin="p n * 2\nq\n").has("42").lacks(WAITING)


def test_help_needs_no_pager(console):
    console.python("import os\nos.environ['PAGER'] = 'less'\nhelp(len)").has("number of items")
    console.python("help()").has("help>", WAITING)
    console.send(stdin="abs\nquit\n").has("absolute value").lacks(WAITING)
