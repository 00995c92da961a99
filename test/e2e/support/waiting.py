"""Waiting for events. The deadline only ends a hang: no passing test comes near it."""

import time
from collections.abc import Callable
from typing import Any

WAIT_SECONDS = 120


def until(
    condition: Callable[[], Any], what: str = "a condition", seconds: float = WAIT_SECONDS
) -> Any:
    """Return the first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value
