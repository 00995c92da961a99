"""Sends the cells' definitions along to each process that spawn or forkserver starts."""

from __future__ import annotations

import os
from typing import Any

from .. import console, sources
from ..imports import Pristine

_RUNTIME = os.path.dirname(os.path.dirname(console.__file__))
_IMPORT = f"import sys; sys.path.insert(0, {_RUNTIME!r}); import _sandcell; del sys.path[0]"


class _Package:
    """Unpickling this makes our package importable in the child."""

    def __reduce__(self) -> tuple[Any, ...]:
        return exec, (_IMPORT, {})


class _Definitions:
    """Takes the snapshot while being pickled, the only time when locks and queues allow it."""

    def __reduce__(self) -> tuple[Any, ...]:
        with Pristine():
            from .. import inherit, snapshot
        return inherit.install, (snapshot.take(), dict(sources))


def adapt(spawn: Any) -> None:
    original = spawn.get_preparation_data

    def get_preparation_data(name: str) -> dict[str, Any]:
        return {**original(name), "sandcell": (_Package(), _Definitions())}

    spawn.get_preparation_data = get_preparation_data
