"""Gives a spawned process the cells' definitions, each on first use. See `snapshot`."""

from __future__ import annotations

import contextlib
import importlib
import io
import linecache
import marshal
import pickle
import sys
import threading
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple


class Recipe(NamedTuple):
    is_statement: bool  # Marshalled code that binds the name, or else a pickle of its value.
    data: bytes
    needs: set[str]


_recipes: dict[str, Recipe] = {}
_mentioned: set[str] = set()
_lock = threading.RLock()
_is_building = False


def install(recipes: dict[str, Recipe], sources: dict[str, str]) -> None:
    _recipes.update(recipes)
    _mentioned.update(*(recipe.needs for recipe in recipes.values()))
    for file, text in sources.items():
        linecache.cache[file] = (len(text), None, io.StringIO(text, None).readlines(), file)
    vars(sys.modules["__main__"])["__getattr__"] = _look_up
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pool kills its workers without a flush.
        sys.stdout.reconfigure(line_buffering=True)


def _look_up(name: str) -> object:
    global _is_building
    namespace = vars(sys.modules["__main__"])
    errors = {}
    with _lock:
        if not _is_building:
            _is_building = True
            try:
                errors = _build(_with_needs(name, set(namespace)), namespace)
            finally:
                _is_building = False
    if name not in namespace:
        raise AttributeError(f"module '__main__' has no attribute {name!r}") from errors.get(name)
    return namespace[name]


def _with_needs(name: str, seen: set[str]) -> list[str]:
    if name in seen or name not in _recipes:
        return []
    seen.add(name)
    return [*(n for need in sorted(_recipes[name].needs) for n in _with_needs(need, seen)), name]


def _build(names: list[str], namespace: dict[str, Any]) -> dict[str, Exception]:
    """Definitions may need each other, so those that fail get another turn after the rest."""
    errors = {}
    for name in names:
        recipe = _recipes[name]
        try:
            if recipe.is_statement:
                exec(marshal.loads(recipe.data), namespace)
            else:
                namespace[name] = pickle.loads(recipe.data)
        except Exception as error:
            errors[name] = error
    return _build(list(errors), namespace) if 0 < len(errors) < len(names) else errors


def load_module(name: str, submodules: list[str]) -> ModuleType:
    """Imports a module, and those of its submodules that the cells' code may reach through it."""
    for submodule in submodules:
        if _mentioned.issuperset(submodule[len(name) + 1 :].split(".")):
            with contextlib.suppress(ImportError):
                importlib.import_module(submodule)
    return importlib.import_module(name)


def new_function(marshalled: bytes, module: str) -> FunctionType:
    code = marshal.loads(marshalled)
    closure = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, vars(importlib.import_module(module)), closure=closure)


def fill_function(function: Any, state: tuple[dict[str, Any], dict[int, Any]]) -> None:
    attributes, cells = state
    for key, value in attributes.items():
        setattr(function, key, value)
    for index, value in cells.items():
        function.__closure__[index].cell_contents = value
