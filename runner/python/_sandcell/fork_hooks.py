"""Keeps the at-fork and audit hooks of cells and libraries out of the making of a checkpoint.

They would warn, wait for locks, reseed generators and start threads, all behind the user's back.
"""

import os
import sys
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

copying_thread = 0
for_child: "list[Callable[[], object]]" = []
_register, _add_audit_hook = os.register_at_fork, sys.addaudithook


def unless_copying(hook: "Callable[..., object]") -> "Callable[..., object]":
    def guarded(*arguments: object) -> None:
        if get_ident() != copying_thread:
            hook(*arguments)

    return guarded if callable(hook) else hook


def register_at_fork(**hooks: "Callable[[], object]") -> None:
    """Registers callables to run `before` a fork, `after_in_parent` or `after_in_child`."""
    _register(**{when: unless_copying(hook) for when, hook in hooks.items()})
    if "after_in_child" in hooks:
        for_child.append(hooks["after_in_child"])


def addaudithook(hook: "Callable[..., object]") -> None:
    """Adds a callable that is told of every audit event."""
    _add_audit_hook(unless_copying(hook))


def install() -> None:
    os.register_at_fork = register_at_fork  # type: ignore[assignment]
    sys.addaudithook = addaudithook
