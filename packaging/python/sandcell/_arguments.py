"""The arguments of `send`, and the checks that any call's arguments pass before they are sent."""

import json
from collections.abc import Mapping
from typing import Any, Literal, TypedDict

# The server's limits, less room for the request around the arguments. Past them it cannot tell
# which request it refused, and the call would wait for ever.
MAX_BYTES = (16 << 20) - 1024
MAX_DEPTH = 120

UNTIL_THE_CELL_ENDS_MS = 2**31 - 1


class Requirements(TypedDict, total=False):
    action: Literal["add", "get", "set", "reset"]
    python: list[str]
    r: list[str]
    duckdb: list[str]
    python_version: list[str]
    exclude_newer: str


class SendArguments(TypedDict, total=False):
    python: str | None
    r: str | None
    sql: str | None
    timeout_ms: int | None
    stdin: str | None
    control: Literal["interrupt", "restart", "undo", "close"] | None
    requirements: Requirements | None
    session: str | None
    note: str | None
    placement: str | None


def for_send(arguments: SendArguments) -> dict[str, Any]:
    known = SendArguments.__annotations__
    for name in arguments:
        if name not in known:
            raise TypeError(f"send() has no argument {name!r}. It takes {', '.join(known)}.")
    given = {name: value for name, value in arguments.items() if value is not None}
    return {"timeout_ms": UNTIL_THE_CELL_ENDS_MS, **given}


def as_json(arguments: Mapping[str, Any] | None) -> dict[str, Any]:
    """Copy the arguments. Failing here spares the connection, which a bad message would end."""
    copy = dict(arguments or {})
    if _nests_deeper(copy, MAX_DEPTH):
        raise ValueError(f"The arguments are nested more than {MAX_DEPTH} levels deep.")
    encoded = json.dumps(copy, ensure_ascii=False, allow_nan=False).encode()
    if len(encoded) > MAX_BYTES:
        raise ValueError("A request holds at most 16 MiB. Pass large data in a file.")
    return dict(json.loads(encoded))


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in items)
