"""Downloads DuckDB extensions. DuckDB checks their signatures when it loads them."""

from __future__ import annotations

import gzip
import json
import os
import re
import subprocess
import zlib
from pathlib import Path
from typing import NamedTuple

import distributions
from cache import Cache, Failure, log
from distributions import Distribution
from overlay import Installer
from sources import Sources

DEFAULT_REPOSITORY = "https://extensions.duckdb.org"


class Build(NamedTuple):
    folder: str  # Version and platform, as both a repository and DuckDB's directory are laid out.
    built_in: list[str]
    aliases: dict[str, str]


def describe_duckdb(
    installer: Installer, overlay: Path | None, own: dict[str, Distribution]
) -> Build:
    if not overlay or "duckdb" not in distributions.read([overlay]):
        # The user's copy must not run here, so ask another of the same version.
        overlay = installer.prepare([f"duckdb=={own['duckdb'].version}"], {}, [])
    script = Path(__file__).with_name("describe_duckdb.py")
    command = [str(installer.python), "-I", "-S", str(script), str(overlay)]
    answer = subprocess.run(command, stdout=subprocess.PIPE)
    if answer.returncode != 0:
        raise Failure("DuckDB could not be started to say which extensions fit it.")
    return Build(**json.loads(answer.stdout))


def download(cache: Cache, sources: Sources, build: Build, names: list[str]) -> Path:
    """Returns the extension directory. It only ever grows, so a live connection can keep it."""
    repository = os.getenv("DUCKDB_EXTENSION_REPOSITORY") or DEFAULT_REPOSITORY
    if "://" not in repository:
        repository = Path(repository).absolute().as_uri()
    directory = cache.entry("duckdb", repository)
    directory.mkdir(parents=True, exist_ok=True)
    for name in (build.aliases.get(name.lower(), name.lower()) for name in names):
        if not re.fullmatch(r"[a-z0-9_]+", name):
            raise Failure(f"{name!r} is not the name of a DuckDB extension.")
        file = f"{build.folder}/{name}.duckdb_extension"
        if name not in build.built_in and not (directory / file).exists():
            log(f"Downloading the DuckDB extension {name}")
            packed = sources.fetch(f"{repository.rstrip('/')}/{file}.gz")[0]
            try:
                content = gzip.decompress(packed)
            except (OSError, EOFError, zlib.error) as error:
                raise Failure(f"The download of {name} is damaged: {error}") from error
            cache.write(directory / file, content)
    return directory
