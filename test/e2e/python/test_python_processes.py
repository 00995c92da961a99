"""Forks, and pools that run what the cells defined."""

import pytest

METHODS = ["fork", "spawn", "forkserver", None]

DEFINITIONS = """
import collections, concurrent.futures, dataclasses, enum, functools, math, multiprocessing
import threading, xml.sax.saxutils
SCALE = 10
Pair = collections.namedtuple('Pair', 'a b')
class Colour(enum.Enum):
    RED = 1
class Base:
    def copy(self): return Box(self.size)
@dataclasses.dataclass
class Box(Base):
    size: int
@functools.lru_cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def adder(n): return lambda x: x + n
add_one = adder(1)
unpicklable = threading.Lock()
def unrelated(): return unpicklable
def work(box):
    size = add_one(fib(box.copy().size)) * SCALE + math.floor(0.5)
    return Pair(Box(size), Colour.RED), xml.sax.saxutils.escape('<')
"""


@pytest.mark.parametrize("method", METHODS)
def test_pools_run_functions_and_classes_from_cells(console, method):
    console.python(DEFINITIONS).lacks("Traceback")
    expected = "[(Pair(a=Box(size=60), b=<Colour.RED: 1>), '&lt;')]"
    console.python(
        f"context = multiprocessing.get_context({method!r})\n"
        "with context.Pool(1) as pool: result = pool.map(work, [Box(5)])\nresult"
    ).has(expected)
    console.python(
        "SCALE = 20\nwith concurrent.futures.ProcessPoolExecutor(1, context) as pool:\n"
        "    result = pool.submit(work, Box(5)).result()\nresult[0].a == Box(120)"
    ).has("True")


@pytest.mark.parametrize("method", METHODS)
def test_children_keep_their_state_print_and_fail_legibly(console, method):
    console.python(
        f"import multiprocessing\ncontext = multiprocessing.get_context({method!r})\n"
        "state, queue = None, context.SimpleQueue()\n"
        "def start():\n    global state\n    state = 21\n"
        "def work(n):\n    print('child', state * n)\n    queue.put(n)\n    return 1 / 0\n"
        "with context.Pool(1, start) as pool: pool.apply(work, [2])"
    ).has("child 42", "return 1 / 0", "ZeroDivisionError")
    console.python("queue.get()").has("2")


@pytest.mark.parametrize(("ending", "status"), [("pass", 0), ("1 / 0", 1), ("sys.exit(7)", 7)])
def test_a_forked_child_ends_with_its_cell(console, ending, status):
    reply = console.python(
        "import os, sys\nhome = os.getpid()\nprint('once', end=' ')\npid = os.fork()\n"
        f"if pid == 0:\n    print('child', end=' ')\n    {ending}\n"
        "else:\n    print('status', os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))"
    )
    assert reply.ok().has("child", f"status {status}").text.count("once") == 1
    console.python("os.getpid() == home").has("True")
