"""A CRAN-style repository on loopback, of packages that a test describes."""

from __future__ import annotations

import gzip
import io
import subprocess
import tarfile

from .machine import Machine
from .web import Handler, Origin

_CONTRIB = "/src/contrib"
_ARCHIVE_LIST = """
files <- commandArgs(TRUE)
listing <- lapply(split(files, dirname(files)), function(own) data.frame(row.names = own))
cat(as.character(serialize(listing, NULL)), sep = "")
"""


class Cran(Origin):
    """Has `cellbase` 1.0 (archived) and 2.0, and `cellfast`, which has C code and imports it."""

    def __init__(self) -> None:
        super().__init__()
        self.fallback = self._serve_file
        self.files: dict[str, bytes] = {}
        self._index: list[str] = []
        self.add("cellbase", "1.0", "edition <- function() 'first'", archived=True)
        self.add("cellbase", "2.0", "edition <- function() 'second'")
        self.add(
            "cellfast",
            code="twice <- function(x) paste(.C('twice', x)[[1]], cellbase::edition())",
            files={
                "src/twice.c": "void twice(double *x) { *x *= 2; }\n",
                "NAMESPACE": "useDynLib(cellfast)\nexport(twice)\n",
            },
            Imports="cellbase (>= 1.0)",
        )

    def add(
        self,
        name: str,
        version: str = "1.0",
        code: str = "answer <- function() 42",
        files: dict[str, str] | None = None,
        archived: bool = False,
        **fields: str,
    ) -> None:
        """Publish a source package. Each other keyword is a field of its DESCRIPTION."""
        fields = {"Package": name, "Version": version, "License": "MIT", **fields}
        description = "".join(f"{key}: {value}\n" for key, value in fields.items())
        contents = {
            "DESCRIPTION": description + "ByteCompile: no\n",
            "NAMESPACE": "exportPattern('^[a-z]')\n",
            "R/code.R": code + "\n",
            **(files or {}),
        }
        folder = f"{_CONTRIB}/Archive/{name}" if archived else _CONTRIB
        self.files[f"{folder}/{name}_{version}.tar.gz"] = _tarball(name, contents)
        if not archived:
            self._index.append(description)
            self.files[f"{_CONTRIB}/PACKAGES.gz"] = gzip.compress("\n".join(self._index).encode())

    def use_on(self, machine: Machine) -> None:
        """Name this repository in the user's own R profile."""
        machine.file(machine.home / ".Rprofile", f'options(repos = c(CRAN = "{self.url}"))\n')

    def downloads(self) -> list[str]:
        paths = (request.path for request in self.seen)
        return [path.rpartition("/")[2] for path in paths if path.endswith(".tar.gz")]

    def _serve_file(self, handler: Handler) -> None:
        if handler.path == f"{_CONTRIB}/Meta/archive.rds":
            handler.answer(self._archive_list())
        elif handler.path in self.files:
            handler.answer(self.files[handler.path])
        else:
            handler.answer(b"", 404)

    def _archive_list(self) -> bytes:
        names = [path.partition("/Archive/")[2] for path in self.files if "/Archive/" in path]
        command = ["Rscript", "--vanilla", "--default-packages=NULL", "-", *names]
        done = subprocess.run(
            command, input=_ARCHIVE_LIST, capture_output=True, text=True, check=True
        )
        return gzip.compress(bytes.fromhex(done.stdout))


def _tarball(name: str, contents: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in contents.items():
            entry = tarfile.TarInfo(f"{name}/{path}")
            entry.size, entry.mode = len(text.encode()), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()
