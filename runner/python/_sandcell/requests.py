"""What the worker asks of the server in the middle of a cell, and what it answers."""

from __future__ import annotations

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from . import console, interrupts, streams
from .channel import channel
from .imports import Pristine

MAX_PAYLOAD = 1 << 20
_SIGNAL_SECONDS = 2
_FAULTS = {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}
_HELD = signal.valid_signals() - _FAULTS


@contextlib.contextmanager
def exclusive() -> Iterator[None]:
    """Keeps other threads off the channel, and signal handlers from cutting a frame short."""
    # Handlers run on the main thread, even for a signal that another thread took.
    guard = interrupts.is_open and threading.current_thread() is threading.main_thread()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        if guard:
            interrupts.shut()
        signal.pthread_sigmask(signal.SIG_BLOCK, _HELD)
        with channel.lock:
            yield
    finally:
        try:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        finally:
            if guard:
                interrupts.reopen()


def ask(letter: bytes, payload: bytes, answer: bytes) -> bytes | None:
    """Sends a frame and serves the server until it answers. Outside a cell, returns None."""
    streams.flush()
    with exclusive():
        if not channel.in_cell:
            return None
        channel.send(letter, payload)
        while (frame := channel.receive())[0] != answer:
            console.handlers[frame[0]](frame[1])
        return frame[1]


def question(topic: str | bytes, subject: str | bytes = b"") -> bytes:
    """Returns the server's answer, or `error` and a reason if the question cannot be put."""
    payload = b"\n".join(_encoded(part) for part in (topic, subject))
    if len(payload) > MAX_PAYLOAD:
        return b"error\nthe request is too long"
    answer = ask(b"Q", payload, answer=b"A")
    if answer is None:
        return b"error\nthis works only while a cell runs, and not in a child process"
    if answer == b"interrupted":
        _await_signal()
        raise KeyboardInterrupt
    return answer


def _await_signal() -> None:
    """The answer can overtake the SIGINT that goes with it, which would then stop the next cell."""
    deadline = time.monotonic() + _SIGNAL_SECONDS
    while not interrupts.received and time.monotonic() < deadline:
        time.sleep(0.001)


def use_libraries(payload: bytes) -> None:
    """Serves `L`. It may come in the middle of a question, so an interrupt goes on waiting."""
    conflicts = b""
    try:
        with Pristine():
            from . import libraries
        conflicts = libraries.use(payload)
    except Exception as error:
        console.report(error)
    finally:
        _answer(conflicts[:MAX_PAYLOAD])


def serve_peer(request: bytes) -> None:
    """Serves `R`. Converting a value runs the user's code, which may raise anything."""
    try:
        try:
            with Pristine():
                from . import values
            interrupts.reopen()
            answer = values.serve(request)
        finally:
            interrupts.is_open = False  # At once, as in `console.attempt`.
            interrupts.shut()
    except KeyboardInterrupt:
        answer = b"interrupted"
    except BaseException as error:
        answer = _encoded(f"error\n{type(error).__name__}: {_describe(error)}")
    _answer(answer if len(answer) <= MAX_PAYLOAD else b"error\nthe answer is too long")


def _answer(payload: bytes) -> None:
    streams.flush()
    with exclusive():
        channel.send(b"A", payload)


def _describe(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "(its message cannot be shown)"


def _encoded(text: str | bytes) -> bytes:
    return text.encode("utf-8", "replace") if isinstance(text, str) else text
