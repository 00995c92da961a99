"""Keeps the at-fork hooks of cells and libraries out of the forks that make a checkpoint.

They would warn, wait for locks, reseed generators and start threads, all behind the user's back.
"""

import os
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

copying_thread = 0
for_child: "list[Callable[[], object]]" = []
_register = os.register_at_fork


def unless_copying(hook: "Callable[[], object]") -> "Callable[[], object]":
    return (lambda: get_ident() == copying_thread or hook()) if callable(hook) else hook


def register_at_fork(**hooks: "Callable[[], object]") -> None:
    """Registers callables to run `before` a fork, `after_in_parent` or `after_in_child`."""
    _register(**{when: unless_copying(hook) for when, hook in hooks.items()})
    if "after_in_child" in hooks:
        for_child.append(hooks["after_in_child"])


def install() -> None:
    os.register_at_fork = register_at_fork
