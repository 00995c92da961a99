"""The cell loop."""

import builtins
import sys
from _ast import Expr, Expression, PyCF_ALLOW_TOP_LEVEL_AWAIT, PyCF_ONLY_AST
from builtins import BaseException, compile, eval, hasattr, isinstance, type  # noqa: UP029
from os import _exit, read

from . import fork_hooks, handles, imports, interrupts, sources, streams
from .channel import channel
from .imports import Pristine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

CO_COROUTINE = 0x80
CO_FUTURE_ANNOTATIONS = 0x1000000

main = type(sys)("__main__")
initial_excepthook = sys.excepthook
future_flags = 0
# What a cell leaves to do. Finishers may show things and be interrupted; cleanups always run.
finishers: "list[Callable[[], object]]" = []
cleanups: "list[Callable[[], object]]" = []


class CellFailed(Exception):
    """Ends a cell that has already said what went wrong."""


def compile_cell(filename: str) -> "list[CodeType]":
    """Returns the statements' code and then, if the cell ends in an expression, its code."""
    global future_flags
    flags = future_flags | PyCF_ALLOW_TOP_LEVEL_AWAIT
    tree = compile(sources[filename], filename, "exec", flags | PyCF_ONLY_AST, True)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], Expr) else None
    parts = [compile(tree, filename, "exec", flags, True)] if tree.body else []
    if parts:
        future_flags |= parts[0].co_flags & CO_FUTURE_ANNOTATIONS
    if last:
        parts.append(compile(Expression(last.value), filename, "eval", flags, True))
    return parts


def evaluate(filename: str) -> None:
    parts = compile_cell(filename)
    value = None
    if parts and (parts[0].co_flags | parts[-1].co_flags) & CO_COROUTINE:
        with Pristine():
            from . import awaiting
        value = awaiting.run(parts)
    else:
        for part in parts:
            value = eval(part, main.__dict__)
    if value is not None and not channel.forked:
        display(value)


def display(value: object) -> None:
    mend_streams()
    if hasattr(type(value), "_repr_png_") or hasattr(type(value), "_sandcell_show_"):
        with Pristine():
            from . import images
        if images.show_value(value):
            builtins.__dict__["_"] = value
            return
    sys.displayhook(value)


def mend_streams() -> None:
    if not streams.are_intact():
        with Pristine():
            from . import repair

            repair.mend_streams()


def attempt(action: "Callable[..., object]", *arguments: object) -> bytes:
    """Runs user code, reports what it raises, and returns the status for a `D` frame."""
    try:
        try:
            interrupts.reopen()
            action(*arguments)
        finally:
            interrupts.is_open = False  # At once: a call would give a second signal its chance.
            interrupts.shut()
    except BaseException as error:
        interrupts.shut()
        if isinstance(error, CellFailed):
            return b"interrupted" if isinstance(error.__cause__, KeyboardInterrupt) else b"error"
        failure = error
    else:
        return b"ok"
    report(failure)
    return b"interrupted" if isinstance(failure, KeyboardInterrupt) else b"error"


def report(error: BaseException) -> None:
    with Pristine():
        from . import failures
    failures.report(error)


def run_python(payload: bytes) -> None:
    number, _, code = payload.decode("utf-8", "replace").partition("\n")
    filename = f"<cell {number}>"
    sources[filename] = code
    run_cell(evaluate, filename)


def run_sql(payload: bytes) -> None:
    with Pristine():
        from .sql import cell
    run_cell(cell.run, payload.decode("utf-8", "replace").partition("\n")[2])


def run_cell(action: "Callable[[str], None]", subject: str) -> None:
    interrupts.reset()
    channel.begin_cell()
    status = attempt(action, subject)
    interrupts.patient = False
    if channel.forked:  # A child has run off the end of its parent's cell.
        streams.flush()
        _exit(status != b"ok")
    for finish in finishers:
        outcome = attempt(finish)
        if outcome != b"ok" and status != b"interrupted":
            status = outcome
    if status == b"error" and interrupts.received:  # A library made an error of its own of it.
        status = b"interrupted"
    for clean in cleanups:
        clean()
    mend_streams()
    streams.flush()
    channel.end_cell(status)


def use_libraries(payload: bytes) -> None:
    with Pristine():
        from . import requests
    requests.use_libraries(payload)


def serve_peer(payload: bytes) -> None:
    interrupts.reset()
    with Pristine():
        from . import requests
    requests.serve_peer(payload)


def take_checkpoint(payload: bytes) -> None:
    try:
        with Pristine():
            from . import checkpoint
    except Exception:  # A cell has used up the descriptors or the memory.
        read(streams.LINE, 1)
        channel.send(b"A")
        return
    with Pristine():
        checkpoint.take()


# What the server may ask for, by frame letter.
handlers = {
    b"C": run_python,
    b"S": run_sql,
    b"L": use_libraries,
    b"R": serve_peer,
    b"K": take_checkpoint,
}


def serve() -> None:
    main.__dict__.update(__builtins__=builtins, __loader__=sys.__loader__)
    sys.modules["__main__"] = main
    moved = sys.argv[1:]  # The directory with the variables of a copy that could not go on.
    sys.argv, sys.ps1, sys.ps2 = [""], ">>> ", "... "
    streams.install()
    fork_hooks.install()
    interrupts.install()
    imports.install()
    handles.install()
    if moved:
        with Pristine():
            from .moving import arrival
        arrival.settle(*moved)
    while True:
        try:
            letter, payload = channel.receive()
            handlers[letter](payload)
        except BaseException as error:  # From a cell's signal handler, such as an alarm's.
            report(error)
            if channel.in_cell:
                channel.end_cell(b"error")
