"""Tracebacks show the user's lines and none of ours."""

OURS = ("_sandcell", "worker.py", "importlib", "contextlib")


def test_a_traceback_shows_lines_of_earlier_cells(console):
    console.python("def f():\n    return 1 / 0")
    reply = console.python("f()").ok().has("f()", "return 1 / 0", "ZeroDivisionError")
    assert reply.text.count('File "') == 2


def test_chained_exceptions_hold_none_of_our_frames(console):
    console.python(
        "import os\ntry:\n    os.system(None)\n"
        "except TypeError as error:\n    raise ValueError('outer') from error"
    ).has("os.system(None)", "direct cause", "ValueError: outer").lacks(*OURS)


def test_a_syntax_error_runs_nothing(console):
    console.python("x = 1\nf(").has("line 2", "f(", "SyntaxError").lacks("Traceback", *OURS)
    console.python("x = 1\n(yield)").has("(yield)", "SyntaxError").lacks("Traceback")
    console.python("'x' in dir()").has("False")


def test_an_error_under_await_shows_no_event_loop(console):
    reply = console.python("async def f():\n    1 / 0\nawait f()").has("await f()", "1 / 0")
    assert reply.text.count('File "') == 2


def test_deep_recursion_is_an_ordinary_error(console):
    console.python("def f(): f()\nf()").ok().has("repeated", "RecursionError").lacks(*OURS)
    console.python("import sys\nsys.setrecursionlimit(30)\nf()").ok().has("RecursionError")
    console.python("sys.getrecursionlimit()").has("30")


def test_awkward_exceptions_are_reported(console):
    console.python("class E(Exception):\n    def __str__(self): 1 / 0\nraise E").ok().has("E: <")
    console.python("raise GeneratorExit").ok().has("GeneratorExit")
    console.python("class R:\n    def __repr__(self): 1 / 0\nR()").has("__repr__").lacks(*OURS)
    console.python(
        "import dataclasses\n@dataclasses.dataclass(frozen=True)\n"
        "class Frozen(Exception):\n    code: int\nraise Frozen(7)"
    ).ok().has("Frozen: 7").lacks(*OURS)


def test_warnings_and_threads_show_their_lines(console):
    console.python("import warnings\nwarnings.warn('ca' + 're')").has("care", "warnings.warn(")
    console.python(
        "import threading\ndef f():\n    1 / 0\nt = threading.Thread(target=f)\nt.start(); t.join()"
    ).has("Exception in thread", "1 / 0", "ZeroDivisionError")


def test_a_users_excepthook_is_called_unless_it_is_broken(console):
    console.python("import sys\nsys.excepthook = lambda kind, *_: print('saw', kind.__name__)")
    console.python("1 / 0").has("saw ZeroDivisionError").lacks("Traceback")
    console.python("sys.excepthook = None\n1 / 0").has("Traceback", "ZeroDivisionError")
