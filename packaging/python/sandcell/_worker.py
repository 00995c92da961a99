"""Run as a script in the sandbox, to call one tool. Stdin holds the request, as JSON."""

import binascii
import io
import json
import os
import pickle
import sys
from collections.abc import Awaitable
from typing import Any


def convert(value: object, schema: Any) -> object:
    from pydantic_core import SchemaValidator  # Importing it takes longer than most tools do.

    return SchemaValidator(schema).validate_python(value)


def plain(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value)


async def wait_for(result: Awaitable[object]) -> object:
    return await result


def call(packed: str, arguments: dict[str, object]) -> str:
    function, conversions = pickle.loads(binascii.a2b_base64(packed))
    for name, value in arguments.items():
        if schema := conversions.get(name, conversions.get("**")):
            arguments[name] = convert(value, schema)
    result = function(**arguments)
    if isinstance(result, Awaitable):
        import asyncio

        result = asyncio.run(wait_for(result))
    if isinstance(result, str):
        return result
    return json.dumps(result, ensure_ascii=False, default=plain)


def describe(error: BaseException) -> str:
    """Format the traceback from the tool's own first frame on."""
    import traceback

    start = entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals is globals():
            start = entry.tb_next
        entry = entry.tb_next
    return "".join(traceback.format_exception(type(error), error, start))


def main() -> int:
    request = json.load(sys.stdin.buffer)
    os.environ.update(request["env"])
    sys.path[:] = request["path"]
    sys.modules["sandcell"] = None  # type: ignore[assignment]  # Any import of it now fails.
    sys.dont_write_bytecode = True
    # Unbuffered, to keep its order with stderr and to outlast a kill.
    output = io.TextIOWrapper(
        io.FileIO(1, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
    )
    sys.stdout = output
    try:
        output.write(call(request["function"], request["arguments"]))
    except BaseException as error:
        output.write(describe(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
