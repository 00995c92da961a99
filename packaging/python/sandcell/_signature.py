"""Which functions can be tools, and the JSON Schema that their type hints make."""

import inspect
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal

import pydantic

# Values of these types need no conversion after json.loads.
_JSON_TYPES = (str, int, float, bool, list, dict, types.NoneType, Any, object)
_UNIONS = (typing.Union, types.UnionType)


def check_top_level(function: object) -> None:
    name = getattr(function, "__qualname__", "")
    if inspect.ismethod(function):
        kind = "a method"
    elif not inspect.isfunction(function) and not hasattr(function, "__wrapped__"):
        name, kind = repr(function), "not a Python function"
    elif name.endswith("<lambda>"):
        kind = "a lambda"
    elif "<locals>" in name:
        kind = "a closure, or nested in another function"
    elif "." in name:
        kind = "a method"
    else:
        return
    raise TypeError(
        f"{name} is {kind}. Each call runs in a fresh interpreter, where the objects around it do "
        "not exist, so a tool must be a function defined with def at the top level."
    )


def input_schema(function: Callable[..., object]) -> dict[str, Any]:
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            raise TypeError(f"A tool gets its arguments by name, so it cannot take {parameter}.")
    try:
        schema = pydantic.TypeAdapter(inspect.unwrap(function)).json_schema()
    except (pydantic.PydanticUserError, NameError) as error:
        reason = str(error).partition(". ")[0].partition("\n")[0]
        raise TypeError(
            f"The type hints of {function.__name__} have no JSON Schema: {reason}. "
            "Use types that JSON can hold, or pass input_schema."
        ) from None
    return schema


def conversions(function: Callable[..., object]) -> dict[str, object]:
    """For each parameter, or "**", the pydantic-core schema that makes its type from JSON, or None.

    They are applied in the sandbox, since a type's own code then runs on a model's input.
    """
    hints = typing.get_type_hints(function, include_extras=True)
    found: dict[str, object] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        hint = hints.get(name, Any)
        key = "**" if parameter.kind == parameter.VAR_KEYWORD else name
        found[key] = None if _is_json(hint) else pydantic.TypeAdapter(hint).core_schema
    return found


def _is_json(hint: object) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return _is_json(arguments[0])
    if origin is Literal:
        return all(type(value) in _JSON_TYPES for value in arguments)
    if origin is dict and arguments[:1] not in ((), (str,)):
        return False
    if origin in (list, dict, *_UNIONS):
        return all(map(_is_json, arguments))
    return hint in _JSON_TYPES
