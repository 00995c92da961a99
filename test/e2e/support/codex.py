"""Builds the metadata that Codex sends with each call."""

from pathlib import Path


def entry(place, access):
    """`place` is a path, the kind of a special path, or a whole special value."""
    if isinstance(place, Path):
        return {"path": {"type": "path", "path": str(place)}, "access": access}
    value = {"kind": place} if isinstance(place, str) else place
    return {"path": {"type": "special", "value": value}, "access": access}


def state(directory, profile):
    return {"codex/sandbox-state": {"permissionProfile": profile, "sandboxCwd": directory.as_uri()}}


def managed(directory, *entries, network="restricted"):
    files = {"type": "restricted", "entries": [entry("root", "read"), *entries]}
    return state(directory, {"type": "managed", "file_system": files, "network": network})


def full_access(directory):
    return state(directory, {"type": "disabled"})
