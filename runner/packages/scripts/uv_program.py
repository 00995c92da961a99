"""Runs uv, cut off from any project or active environment."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess

import uv_download
from cache import Cache, Failure, log
from sources import Sources

# These choose a project, an environment or code to run, which is for the caller alone to do.
_STEERING = re.compile(
    r"PYTHON\w+|VIRTUAL_ENV|CONDA_PREFIX|UV_(PYTHON|PROJECT\w*|WORKING_DIR\w*|SYSTEM_PYTHON"
    r"|CONSTRAINT|OVERRIDE|EXCLUDE|BUILD_CONSTRAINT|REQUIRE_HASHES|ENV_FILE)"
)
# uv's account of replacing and removing stand-ins (see `distributions`) would only mislead.
_NOISE = re.compile(r" - \S+==|Uninstalled \d|Using (C?Python|PyPy) ")


class Uv:
    def __init__(self, cache: Cache, sources: Sources) -> None:
        self.cache = cache
        self.sources = sources

    def run(self, *arguments: object, **variables: str) -> None:
        """Passes uv's output on to the log."""
        with self._start(arguments, variables, subprocess.STDOUT) as process:
            for line in process.stdout or ():
                if not _NOISE.match(line):
                    log(line.rstrip())
        if process.returncode != 0:
            raise Failure

    def ask(self, *arguments: object, **variables: str) -> str | None:
        """Returns what uv prints, or None if it fails."""
        with self._start(arguments, variables, subprocess.DEVNULL) as process:
            output = process.communicate()[0]
        return output.strip() if process.returncode == 0 else None

    @functools.cached_property
    def _program(self) -> str:
        return shutil.which("uv") or str(uv_download.obtain(self.cache, self.sources))

    def _start(
        self, arguments: tuple[object, ...], variables: dict[str, str], errors: int
    ) -> subprocess.Popen[str]:
        inherited = {k: v for k, v in os.environ.items() if not _STEERING.fullmatch(k)}
        defaults = {"UV_CACHE_DIR": str(self.cache.root / "uv"), "UV_NO_WRAP": "1"}
        options = ["--color=never", "--no-progress"]
        if "UV_CONFIG_FILE" not in inherited:
            options.append("--no-config")  # Or uv would look in every parent directory.
        return subprocess.Popen(
            [self._program, *options, *map(str, arguments)],
            cwd="/",  # uv takes a requirement for a path if it finds one of that name.
            env={**defaults, **inherited, **self.sources.variables, **variables},
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
        )
