"""Stops a statement from another thread, since a driver's C code does not notice SIGINT."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import threading
import time
from typing import Any

from .. import console, interrupts

_TICK_MS = 50

_teardown = contextlib.ExitStack()
console.cleanups.append(_teardown.close)  # A second interrupt may strike before `__exit__` can.


class Watch:
    """Within the block, SIGINT or the passing of `deadline` cancels the connection's statement.

    The first SIGINT raises KeyboardInterrupt only as the block ends, which leaves the driver in a
    sound state. A second does not wait. After one that came earlier in the cell, the block does
    not begin.
    """

    def __init__(self, connection: Any) -> None:
        self.deadline = float("inf")
        self.expired = False
        self._signalled = False
        self._cancel = getattr(connection, "interrupt", None) or getattr(connection, "cancel", None)

    def __enter__(self) -> Watch:
        if self._cancel:
            signals, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
            _teardown.callback(os.close, signals)
            thread = threading.Thread(target=self._watch, args=(signals,), daemon=True)
            thread.start()
            _teardown.callback(thread.join)
            _teardown.callback(os.close, wakeup)
            _teardown.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(wakeup))
        else:  # Only an exception can stop this driver.
            _teardown.callback(setattr, interrupts, "patient", interrupts.patient)
            interrupts.patient = False
        if interrupts.received:
            self.__exit__()
        return self

    def __exit__(self, *error: object) -> None:
        _teardown.close()
        if self._is_interrupted():
            raise KeyboardInterrupt

    def _is_interrupted(self) -> bool:
        return self._signalled or interrupts.received > 0

    def _watch(self, signals: int) -> None:
        poller = select.poll()
        poller.register(signals, select.POLLIN)
        while True:
            if poller.poll(_TICK_MS):
                numbers = os.read(signals, 256)
                if not numbers:
                    return
                if signal.SIGINT in numbers:
                    self._signalled = True
            self.expired = time.monotonic() > self.deadline
            # On every tick, because a driver ignores this until its statement has begun.
            if self._cancel and (self._is_interrupted() or self.expired):
                with contextlib.suppress(Exception):
                    self._cancel()
