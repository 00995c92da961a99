"""Top-level await. The loop runs only while such a cell does, so others may call asyncio.run."""

from __future__ import annotations

import asyncio
from types import CodeType

from . import console, interrupts

_loop = asyncio.new_event_loop()


def run(parts: list[CodeType]) -> object:
    global _loop
    if _loop.is_closed():
        _loop = asyncio.new_event_loop()
    asyncio.set_event_loop(_loop)
    interrupts.shut()  # Until there is a way to cancel the task.
    task = _loop.create_task(_evaluate(parts))
    interrupted = False

    def cancel() -> bool:
        """KeyboardInterrupt is safe within a task, but in the loop's own code it loses events."""
        nonlocal interrupted
        if interrupted or asyncio.current_task(_loop):
            return False
        interrupted = True
        task.cancel()
        _loop.call_soon_threadsafe(lambda: None)  # Wakes the loop.
        return True

    previous, interrupts.divert = interrupts.divert, cancel
    try:
        interrupts.reopen()
        value, error = _loop.run_until_complete(task)
    except asyncio.CancelledError as cancellation:  # Before its first step.
        value, error = None, cancellation.with_traceback(None)
    finally:
        interrupts.divert = previous
        task.cancel()  # If another task stopped the loop, this one must not resume in a later cell.
    if interrupted and isinstance(error, asyncio.CancelledError):
        error = KeyboardInterrupt().with_traceback(error.__traceback__)
    if error is not None:
        raise error
    return value


async def _evaluate(parts: list[CodeType]) -> tuple[object, BaseException | None]:
    value = None
    try:
        for part in parts:
            value = eval(part, vars(console.main))
            if part.co_flags & console.CO_COROUTINE:
                value = await value
    except BaseException as error:  # A task would throw KeyboardInterrupt through the loop.
        return None, error
    return value, None
