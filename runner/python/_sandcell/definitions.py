"""Finds the statement in a cell that made a class or a decorated function."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Iterator
from typing import Any

from . import sources

_SCOPES = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def find(value: Any) -> tuple[str, ast.stmt] | None:
    """Returns the cell's file name and the statement: the newest, unless a method shows which."""
    name = getattr(value, "__qualname__", None) or value.__name__
    found = [(file, node) for file in sources for key, node in _bindings(file) if key == name]
    for code in _code_within(value):
        for file, node in found:
            if file == code.co_filename and code.co_firstlineno in lines(node):
                return file, node
    return found[-1] if found else None


def lines(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or first) + 1)


def _code_within(value: Any) -> Iterator[Any]:
    for member in list(getattr(value, "__dict__", {}).values()):
        if hasattr(type(member), "__code__"):
            yield member.__code__


@functools.cache
def _bindings(file: str) -> list[tuple[str, ast.stmt]]:
    try:
        with warnings.catch_warnings():  # They were shown when the cell ran.
            warnings.simplefilter("ignore")
            return list(_walk(ast.parse(sources[file]), ""))
    except (SyntaxError, ValueError):
        return []


def _walk(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, _SCOPES):
            yield prefix + node.name, node
            separator = "." if isinstance(node, ast.ClassDef) else ".<locals>."
            yield from _walk(node, prefix + node.name + separator)
        elif isinstance(node, ast.Assign):
            if isinstance(node.value, ast.Call):  # Point = namedtuple(...)
                yield from ((prefix + t.id, node) for t in node.targets if isinstance(t, ast.Name))
        elif not isinstance(node, ast.expr):
            yield from _walk(node, prefix)
