"""A tool's capabilities, as the `sandbox` setting of one of the server's custom tools."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from ._local import StrPath


class Capabilities(TypedDict, total=False):
    fs_writable: Sequence[StrPath]
    fs_readable: Sequence[StrPath]
    net_allow: Sequence[str]
    max_memory: str | int
    env: Mapping[str, str]


def sandbox_setting(
    capabilities: Capabilities, workspace: Path, code: Sequence[str]
) -> dict[str, Any]:
    """`code` is what the tool's interpreter loads: readable, and read-only in a writable place."""
    known = Capabilities.__annotations__
    for name in capabilities:
        if name not in known:
            raise ValueError(f"Unknown capability {name!r}. There are {', '.join(known)}.")
    writable = _paths(capabilities.get("fs_writable", ()), "fs_writable", workspace)
    readable = _paths(capabilities.get("fs_readable", ()), "fs_readable", workspace)
    setting: dict[str, Any] = {
        "filesystem": {"read_write": writable, "read_only": [*readable, *code]}
    }
    if workspace in writable:
        setting["profile"] = "workspace"  # It also protects the files that agents' clients run.
    if hosts := capabilities.get("net_allow"):
        setting["network"] = {"proxy": {"domains": {"allow": hosts}}}
    if "max_memory" in capabilities:
        setting["limits"] = {"memory": capabilities["max_memory"]}
    return setting


def environment(capabilities: Capabilities) -> dict[str, str]:
    variables = capabilities.get("env", {})
    if not isinstance(variables, Mapping):
        raise TypeError("env must be a mapping of names to values.")
    for name, value in variables.items():
        if not isinstance(name, str) or not isinstance(value, str):
            raise TypeError(f"In env, {name!r} and its value must be strings.")
        if not name or "=" in name or "\0" in name + value:
            raise ValueError(f"In env, {name!r} is not a variable's name, or its value has a NUL.")
    return dict(variables)


def _paths(given: Sequence[StrPath] | StrPath, capability: str, workspace: Path) -> list[Path]:
    # Links stay unresolved, for the server to refuse those that a tool could have made.
    listed = [given] if isinstance(given, str | os.PathLike) else given
    paths = [workspace / Path(path).expanduser() for path in listed]
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"{capability} names {path}, which does not exist. Create it.")
    return paths
