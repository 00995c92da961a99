"""Packs a function, and what it uses, for an interpreter that never imports this package.

Installed libraries are imported there by name. The user's own code goes by value, so that its
script or notebook is not run again, and no tool can change another by writing to a file.
"""

import builtins
import dataclasses
import dis
import functools
import importlib.util
import io
import os
import pickle
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_OURS = __name__.partition(".")[0]
_NOT_OURS = f"a tool's interpreter never imports {_OURS}"

# cloudpickle's list of the modules that go by value is global.
_registry_lock = threading.Lock()


def library_directories() -> list[str]:
    """The entries of sys.path that hold the standard library and installed packages."""
    standard = sysconfig.get_path("stdlib")
    names = ("site-packages", "dist-packages", "lib-dynload")
    found = [entry for entry in sys.path if entry == standard or Path(entry).name in names]
    return [os.path.realpath(entry) for entry in found if os.path.isdir(entry)]


def pack(function: Callable[..., object], conversions: dict[str, object]) -> bytes:
    packed = io.BytesIO()
    with _registry_lock:
        pickler = _Pickler(packed)
        try:
            _check_globals(function)
            pickler.dump((function, conversions))
        except (pickle.PicklingError, TypeError, RecursionError) as error:
            raise TypeError(
                f"{function.__name__} cannot be sent to its sandbox with what it uses: {error}."
            ) from None
        finally:
            for module in pickler.registered:
                cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []
        self._decided = {"__main__", "", *cloudpickle.list_registry_pickle_by_value()}
        self._libraries = library_directories()

    def reducer_override(self, value: Any) -> Any:
        package = _package_of(value)
        if package == _OURS:
            name = getattr(value, "__name__", type(value).__name__)
            raise pickle.PicklingError(f"it uses {name}, and {_NOT_OURS}")
        if value is dataclasses.MISSING:  # It is compared by identity, so a copy will not do.
            return getattr, (dataclasses, "MISSING")
        if isinstance(value, CodeType):
            self._check_imports(value)
        if package not in self._decided and package in sys.modules:
            self._decided.add(package)
            if not self._is_library(package):
                cloudpickle.register_pickle_by_value(sys.modules[package])
                self.registered.append(sys.modules[package])
        # Such a wrapper pickles as its name, which only a library has in the sandbox.
        if _is_named_wrapper(value) and not self._is_library(value.__module__.partition(".")[0]):
            if hasattr(value, "cache_info"):
                return functools.cache, (value.__wrapped__,)
            raise pickle.PicklingError(f"the decorator of {value.__name__} cannot be pickled")
        return super().reducer_override(value)

    def _is_library(self, package: str) -> bool:
        if package in sys.stdlib_module_names and not hasattr(sys.modules.get(package), "__file__"):
            return True
        places = _places_of(package)
        installed = all(any(map(place.is_relative_to, self._libraries)) for place in places)
        return installed and not _imports_ours(package)

    def _check_imports(self, code: CodeType) -> None:
        """An import inside a function happens in the sandbox, where only libraries are."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, step in zip(steps, steps[2:], strict=False):
            if step.opname != "IMPORT_NAME":
                continue
            package = step.argval.partition(".")[0]
            if package == _OURS:
                raise pickle.PicklingError(f"{code.co_name} imports {_OURS}, and {_NOT_OURS}")
            if level.argval or not self._is_library(package):
                raise pickle.PicklingError(
                    f"{code.co_name} imports {'.' * level.argval}{step.argval}, which is not an "
                    "installed library. Move that import to the top of the file"
                )


def _package_of(value: object) -> str:
    kind = type(value)  # Unlike isinstance, this wakes no lazy proxy.
    if issubclass(kind, ModuleType):
        name = object.__getattribute__(value, "__dict__").get("__name__")
    else:
        name = (value if issubclass(kind, type | FunctionType) else kind).__module__
    return name.partition(".")[0] if isinstance(name, str) else ""


def _is_named_wrapper(value: object) -> bool:
    if isinstance(value, type | FunctionType | ModuleType) or not callable(value):
        return False
    wraps = "__wrapped__" in getattr(value, "__dict__", ())
    has_own_reduce = type(value).__reduce__ is not object.__reduce__
    return wraps and has_own_reduce and isinstance(value.__reduce__(), str)


def _places_of(package: str) -> list[Path]:
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # It was made at run time, as __main__ is.
        return [Path()]
    if spec is None:  # An optional import, which fails in the sandbox as it does here.
        return []
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations
    # The file itself may be a link into a package manager's cache.
    return [Path(place).parent.resolve() for place in places or () if place]


def _imports_ours(package: str) -> bool:
    modules = [m for name, m in sys.modules.copy().items() if name.partition(".")[0] == package]
    values = [value for module in modules for value in getattr(module, "__dict__", {}).values()]
    return any(_package_of(value) == _OURS for value in values)


def _check_globals(function: Callable[..., object]) -> None:
    if not isinstance(function, FunctionType):
        return
    steps = list(_instructions(function.__code__))
    assigned = {step.argval for step in steps if step.opname == "STORE_GLOBAL"}
    defined = assigned.union(function.__globals__, vars(builtins))
    for step in steps:
        if step.opname == "LOAD_GLOBAL" and step.argval not in defined:
            raise pickle.PicklingError(f"{step.argval} is not defined. Define it before add_tool")


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
