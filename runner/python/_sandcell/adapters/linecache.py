"""Gives tracebacks, warnings, pdb and inspect the lines of a cell."""

from __future__ import annotations

import io

from .. import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def adapt(linecache: Any) -> None:
    read_file = linecache.updatecache

    def updatecache(filename: str, module_globals: object = None) -> Any:
        if filename not in sources:
            return read_file(filename, module_globals)
        text = sources[filename]
        lines = io.StringIO(text if text.endswith("\n") else text + "\n", None).readlines()
        linecache.cache[filename] = (len(text), None, lines, filename)
        return lines

    linecache.updatecache = updatecache
