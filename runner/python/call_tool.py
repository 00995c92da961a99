"""Call one custom tool, with the arguments that stdin holds as JSON, and print its result.

Usage: call_tool.py TOOL MODULE FUNCTION CODE IMPORTS

CODE is the file or directory of the top-level module, if that is in the workspace. IMPORTS is a
directory from which other modules may come. Either may be empty.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Awaitable, Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType


class SourceOnlyLoader(SourceFileLoader):
    """Ignores __pycache__, which is not protected along with the file beside it."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class PinnedFinder:
    """Finds one module where it was at launch, whatever has been put beside it since."""

    def __init__(self, name: str, location: str) -> None:
        self.name = name
        self.location = location

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != self.name:
            return None
        if not os.path.isdir(self.location):
            loader = SourceOnlyLoader(name, self.location)
            return spec_from_file_location(name, self.location, loader=loader)
        initializer = os.path.join(self.location, "__init__.py")
        if os.path.isfile(initializer):
            return spec_from_file_location(name, initializer)
        namespace = ModuleSpec(name, None)
        namespace.submodule_search_locations = [self.location]
        return namespace


def load(module: str, name: str) -> Callable[..., object]:
    __import__(module)  # Unlike import_module, it keeps importlib's frames out of a traceback.
    function: Callable[..., object] = getattr(sys.modules[module], name)
    if not callable(function):
        raise TypeError(f"{module}:{name} is not a function")
    return function


async def wait_for(result: Awaitable[object]) -> object:
    return await result


def call(function: Callable[..., object], arguments: dict[str, object]) -> object:
    result = function(**arguments)
    if not isinstance(result, Awaitable):
        return result
    import asyncio  # noqa: PLC0415 - it takes longer to import than most tools take to run.

    return asyncio.run(wait_for(result))


def plain(value: object) -> object:
    """Stand in for the common values that JSON lacks."""
    for method in ("model_dump", "tolist", "isoformat", "__fspath__"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, (set, frozenset)):
        return list(value)
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def describe(error: BaseException) -> str:
    """Format the traceback from the tool's own first frame on."""
    import traceback  # noqa: PLC0415 - only a failure pays for it.

    start = entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals is globals():
            start = entry.tb_next
        entry = entry.tb_next
    return "".join(traceback.format_exception(type(error), error, start)).rstrip()


def emit(text: str) -> None:
    """Write to the descriptor, since the tool may have replaced sys.stdout."""
    with open(1, "wb", closefd=False) as output:
        output.write(text.encode(errors="backslashreplace"))


def main(tool: str, module: str, name: str, code: str, imports: str) -> int:
    arguments = json.load(sys.stdin.buffer)
    sys.argv = [tool]
    if code:
        sys.meta_path.insert(0, PinnedFinder(module.partition(".")[0], code))
    if imports:
        sys.path.append(imports)
    heading = f'The tool "{tool}" cannot be loaded from {module}:{name}.\n'
    try:
        function = load(module, name)
        heading = ""
        result = call(function, arguments)
        heading = f'The tool "{tool}" ran, but returned neither a str nor what JSON can hold.\n'
        if not isinstance(result, str):
            result = json.dumps(result, ensure_ascii=False, default=plain)
    except BaseException as error:
        emit(heading + describe(error) + "\n")
        if isinstance(error, ModuleNotFoundError) and not imports:
            emit(
                "A tool with rights beyond the workspace imports from there only its own module "
                "or package, which must exist when the server starts.\n"
            )
        return 1
    emit(result)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
