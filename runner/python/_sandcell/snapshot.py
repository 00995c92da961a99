"""Packs the cells' definitions for a spawned process, which has no script to import them from.

Each global becomes a recipe that `inherit` follows on first use. Plain functions travel as code and
data is pickled. Classes and decorated functions travel as the statement that made them, which the
child runs as it would run a script's.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import io
import marshal
import sys
from multiprocessing.reduction import ForkingPickler
from types import CodeType, FunctionType, ModuleType
from typing import Any

from . import console, definitions, inherit


def take() -> dict[str, inherit.Recipe]:
    """Returns recipes for what the cells defined, and for the globals that this refers to."""
    namespace = dict(vars(console.main))
    waiting = [name for name, value in namespace.items() if _own_name(value) == name]
    seen = {"__builtins__", "__loader__", "__name__", "__spec__"}
    recipes = {}
    while waiting:
        name = waiting.pop()
        if name in namespace and name not in seen:
            seen.add(name)
            # What cannot be pickled matters only to a child that uses it, and gets a NameError.
            with contextlib.suppress(Exception):
                recipes[name] = _recipe(name, namespace[name])
                waiting += recipes[name].needs
    return recipes


def _own_name(value: Any) -> str | None:
    """Returns the name under which pickle would look for the value in __main__."""
    try:
        if value.__module__ == "__main__":
            return str(getattr(value, "__qualname__", None) or value.__name__)
    except Exception:  # Any object may come here.
        pass
    return None


def _recipe(name: str, value: Any) -> inherit.Recipe:
    is_plain = isinstance(value, FunctionType) and not hasattr(value, "__wrapped__")
    if _own_name(value) == name and not is_plain and (found := definitions.find(value)):
        file, statement = found
        code = compile(ast.Module([statement], []), file, "exec", console.future_flags, True)
        return inherit.Recipe(True, marshal.dumps(code), _names(code))
    output = io.BytesIO()
    pickler = _Pickler(output, name)
    pickler.dump(value)
    return inherit.Recipe(False, output.getvalue(), pickler.needs)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


class _Pickler(ForkingPickler):
    def __init__(self, output: io.BytesIO, name: str) -> None:
        super().__init__(output)
        self.needs: set[str] = set()
        self._name = name

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            inside = [name for name in list(sys.modules) if name.startswith(value.__name__ + ".")]
            return inherit.load_module, (value.__name__, inside)
        if isinstance(value, FunctionType) and not self._is_found_by_name(value):
            return self._reduce_function(value)
        if callable(value) and (name := _own_name(value)):
            self.needs.add(name.partition(".")[0])
        return NotImplemented

    def _is_found_by_name(self, function: FunctionType) -> bool:
        if _own_name(function) == self._name:
            return False
        with contextlib.suppress(Exception):
            found: Any = importlib.import_module(function.__module__)
            for part in function.__qualname__.split("."):
                found = getattr(found, part)
            return found is function
        return False

    def _reduce_function(self, function: FunctionType) -> tuple[Any, ...]:
        module = function.__globals__.get("__name__", "__main__")
        if module == "__main__":
            self.needs |= _names(function.__code__)
        cells = {}
        for index, cell in enumerate(function.__closure__ or ()):
            with contextlib.suppress(ValueError):  # Empty.
                cells[index] = cell.cell_contents
        copied = ("__defaults__", "__kwdefaults__", "__dict__", "__module__", "__name__")
        attributes = {key: getattr(function, key) for key in (*copied, "__qualname__")}
        # The state comes second, so that a closure may refer to its own function.
        arguments = marshal.dumps(function.__code__), module
        return (
            inherit.new_function,
            arguments,
            (attributes, cells),
            None,
            None,
            inherit.fill_function,
        )
