"""A cell behaves as at Python's own prompt."""


def test_only_the_last_expression_is_shown_and_kept(console):
    assert console.python("x = 20\nx + 1\nx + 2").text.strip() == "22"
    console.python("None").has("[done")
    console.python("_ * 2").has("44")
    console.python("# only a comment").has("[done")
    assert console.python("'text'").text.strip() == "'text'"


def test_the_namespace_is_a_clean_main(console):
    console.python("[name for name in dir() if not name.startswith('__')]").has("[]")
    console.python(
        "import sys, __main__\n"
        "__name__, vars(__main__) is globals(), '__file__' in dir(), sys.argv, sys.path[0]"
    ).has("('__main__', True, False, [''], '')")
    console.python("globals().clear()\n").lacks("Traceback")
    console.python("len('abc')").has("3")


def test_future_imports_are_the_users_and_last(console):
    console.python("def f(x: int): pass\nf.__annotations__").has("<class 'int'>")
    console.python("from __future__ import annotations")
    console.python("def g(x: int): pass\ng.__annotations__").has("'x': 'int'}")


def test_awkward_text_runs(console):
    console.python("n = 0\r\nfor i in (1, 2):\r\n\tn += i\r\n\r\n\tn *= 2\r\nn").has("8")
    console.python("# coding: latin-1\nλ = 'ç東😀'\nprint(λ, len(λ))").has("ç東😀 3")
    console.python("print('a\\udc80b')").has("a\\udc80b")
    console.python(f"len('{'x' * 1_000_000}')").has("1000000")
    console.python("s = '\u2028\f'\n1 / 0").has("line 2", "1 / 0")
    console.python("1\0").has("null bytes")


def test_a_users_displayhook_is_used(console):
    console.python("import sys\nsys.displayhook = lambda value: print('got', value)")
    console.python("6 * 7").has("got 42")


def test_patched_builtins_do_not_break_the_console(console):
    console.python(
        "import builtins, os\n"
        "for name in 'compile eval exec len print isinstance getattr open type repr'.split():\n"
        "    vars(builtins)[name] = None\n"
        "os.write = os.read = None"
    )
    console.python("6 * 7").has("42")
    console.python("1 / 0").has("1 / 0", "ZeroDivisionError")
    console.python("len is None").has("True")


def test_local_modules_import_without_hijacking_the_console(machine, console):
    for name in ("ast", "token", "traceback", "linecache", "signal", "select", "contextlib"):
        machine.file(f"{name}.py", "mine = 'local'")
    machine.file("mymodule.py", "answer = 42")
    console.python("import mymodule, token, linecache\nmymodule.answer").has("42")
    console.python("1 / 0").has("1 / 0", "ZeroDivisionError")
    console.python("input()", stdin="typed\n").has("'typed'")
    console.python("import token\ntoken.mine").has("'local'")


def test_inspect_finds_the_source_of_functions_and_classes(console):
    console.python(
        "import dataclasses\ndef f():\n    return 'first'\n"
        "@dataclasses.dataclass\nclass A:\n    def m(self): return 1\n"
        "    class Inner: pass\nOld = A"
    )
    console.python("class A:\n    size = 2\nimport inspect, linecache\nlinecache.clearcache()")
    console.python("print(inspect.getsource(f))").has("def f():\n    return 'first'")
    console.python("print(inspect.getsource(A))").has("class A:\n    size = 2").lacks("import")
    console.python("print(inspect.getsource(Old))").has("@dataclasses", "def m").lacks("Old")
    console.python("print(inspect.getsource(Old.Inner))").has("class Inner").lacks("def m")


def test_objects_of_a_cells_class_survive_pickling(console):
    console.python(
        "import dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    grams: 'int'\n"
        "blob = pickle.dumps(P(7))"
    )
    console.python("pickle.loads(blob)").has("P(grams=7)")


def test_await_keeps_its_loop_and_leaves_asyncio_run_working(console):
    console.python(
        "import asyncio\nqueue = asyncio.Queue()\ntask = asyncio.create_task(queue.get())\n"
        "await asyncio.sleep(0)"
    ).lacks("Traceback")
    console.python("asyncio.run(asyncio.to_thread(lambda: 6 * 7))").has("42")
    console.python("queue.put_nowait(6 * 8)\nawait task").has("48")
    console.python("async def g(): yield 5\nasync for n in g(): pass\nn").has("5")


def test_exit_ends_the_worker_even_with_a_thread_running(console):
    console.python("import atexit\natexit.register(print, 'bye')\nexit(3)").fails().has("bye")
    console.python(
        "import sys, threading\nthreading.Thread(target=threading.Event().wait).start()\nsys.exit()"
    ).fails().has("[worker died")
    console.python("'threading' in dir()").ok().has("False")


def test_the_first_result_imports_next_to_nothing(client):
    heavy = "{'typing', 'ast', 'traceback', 'signal', 'socket', '_sandcell.tracebacks'}"
    client.python(f"import sys\nsorted({heavy} & sys.modules.keys())").has("[]")


def test_the_worker_comes_with_bytecode_that_a_cell_cannot_change(machine):
    del machine.env["VIRTUAL_ENV"]
    machine.env["PATH"] = "/usr/bin"  # The build compiles for this Python.
    client = machine.serve()
    client.python("from _sandcell.console import __cached__ as compiled")
    client.python("from importlib.util import MAGIC_NUMBER")
    assert client.python("open(compiled, 'rb').read(4) == MAGIC_NUMBER").text.strip() == "True"
    client.python("open(compiled + '.other', 'wb')").has("Read-only file system")
