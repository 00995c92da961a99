"""Pickles what cells defined, which no import can bring back.

Unlike `snapshot`, this runs no statement again: a class keeps the attributes that it has now.
"""

from __future__ import annotations

import contextlib
import enum
import functools
import importlib
import marshal
import sys
import types
import typing
from typing import Any

_CACHED = type(functools.lru_cache(len))
_OF_A_FUNCTION = "defaults kwdefaults dict module name qualname doc annotations".split()
_LAZY_ANNOTATIONS = {"__annotate_func__", "__annotations_cache__"}
_MADE = {"__dict__", "__weakref__", "_abc_impl", *_LAZY_ANNOTATIONS}  # Anew, with the class.
_NEEDED_AT_ONCE = ("__module__", "__qualname__", "__slots__", "__orig_bases__")


def is_importable(value: Any) -> bool:
    with contextlib.suppress(AttributeError, KeyError):
        found = sys.modules[value.__module__]
        for part in value.__qualname__.split("."):
            found = getattr(found, part)
        return found is value and value.__module__ != "__main__"
    return False


def reduce(value: Any) -> Any:
    kind = type(value)
    if kind is types.FunctionType and not is_importable(value):
        return _reduce_function(value)
    if issubclass(kind, type) and _is_from_a_cell(value):
        return _reduce_class(value)
    if kind is _CACHED and not is_importable(value):
        return _cached, (value.__wrapped__, value.cache_parameters())
    if kind is types.CellType:
        try:
            return _cell, (), (None, {"cell_contents": value.cell_contents})
        except ValueError:  # Empty.
            return _cell, ()
    if kind in (classmethod, staticmethod):
        return kind, (value.__func__,)
    if kind is property:
        return kind, (value.fget, value.fset, value.fdel, value.__doc__)
    if kind is functools.cached_property:
        return kind, (value.func,), {"attrname": value.attrname}
    if kind is types.MappingProxyType:
        return _mapping_proxy, (dict(value),)
    if kind is typing.TypeVar:
        return _type_variable, (value.__name__, value.__constraints__, value.__bound__)
    if kind.__module__ == "dataclasses":  # It knows its markers by their identity.
        for name, marker in vars(sys.modules["dataclasses"]).items():
            if marker is value:
                return getattr, (sys.modules["dataclasses"], name)
    return NotImplemented


def _is_from_a_cell(kind: type) -> bool:
    """`types` passes for the home of a class that `make_dataclass` made."""
    is_made = kind.__module__ == "types" and "__dataclass_fields__" in vars(kind)
    return kind.__module__ == "__main__" or is_made


def _reduce_function(function: Any) -> tuple[Any, ...]:
    namespace = function.__globals__
    scope = namespace.get("__name__")
    # Some have no module, such as the methods of a named tuple, which exec makes.
    if getattr(sys.modules.get(scope), "__dict__", None) is not namespace:
        scope = {name: namespace[name] for name in _names(function.__code__) if name in namespace}
    attributes = {}
    for key in _OF_A_FUNCTION:
        with contextlib.suppress(NameError):  # Annotations may be lazy.
            attributes[f"__{key}__"] = getattr(function, f"__{key}__")
    arguments = marshal.dumps(function.__code__), scope, function.__closure__
    return _function, arguments, attributes, None, None, _fill


def _names(code: types.CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, types.CodeType))
    return set(code.co_names).union(*inner)


def _reduce_class(kind: Any) -> tuple[Any, ...]:
    """First an empty class and then its attributes, which may refer to it."""
    attributes = {
        name: value
        for name, value in vars(kind).items()
        if name not in _MADE and not isinstance(value, types.MemberDescriptorType)
    }
    if vars(kind).keys() & _LAZY_ANNOTATIONS:
        with contextlib.suppress(NameError):
            attributes["__annotations__"] = kind.__annotations__
    attributes["__qualname__"] = kind.__qualname__
    body = {name: attributes.pop(name) for name in _NEEDED_AT_ONCE if name in attributes}
    members = {}
    if issubclass(kind, enum.Enum):
        body.update((name, member.value) for name, member in kind.__members__.items())
        members = {name: vars(member) for name, member in kind.__members__.items()}
        attributes = {
            name: value
            for name, value in attributes.items()
            if name not in body and name != "__new__" and not _is_enums_own(name)
        }
    arguments = type(kind), kind.__name__, kind.__bases__, body
    return _class, arguments, (attributes, members), None, None, _fill_class


def _is_enums_own(name: str) -> bool:
    return name[0] == name[-1] == "_" and not name.startswith("__") and name != "_missing_"


def _function(code: bytes, scope: Any, closure: Any) -> types.FunctionType:
    if isinstance(scope, str):
        scope = vars(importlib.import_module(scope))
    scope.setdefault("__builtins__", sys.modules["builtins"])
    return types.FunctionType(marshal.loads(code), scope, closure=closure)


def _class(metaclass: Any, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
    if metaclass.__name__ == "_TypedDictMeta":  # It refuses its own base, dict.
        bases = ()
    namespace = metaclass.__prepare__(name, bases)
    for key, value in body.items():
        namespace[key] = value
    return metaclass(name, bases, namespace)


def _fill(target: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def _fill_class(kind: Any, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    attributes, members = state
    _fill(kind, attributes)
    for name, fields in members.items():
        vars(kind[name]).update(fields)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _cell() -> types.CellType:
    return types.CellType()


def _mapping_proxy(mapping: dict[Any, Any]) -> Any:
    return types.MappingProxyType(mapping)


def _type_variable(name: str, constraints: tuple[Any, ...], bound: Any) -> Any:
    return typing.TypeVar(name, *constraints, bound=bound)
