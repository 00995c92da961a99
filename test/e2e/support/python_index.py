"""A Python package index on loopback, with tiny distributions that are built on the spot."""

from __future__ import annotations

import hashlib
import io
import socket
import ssl
import tarfile
import zipfile
from collections.abc import Iterable

from .web import Handler, Origin

_PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
_BACKEND = """
import shutil

def build_wheel(directory, config_settings=None, metadata_directory=None):
    exec(open("hook.py").read(), {{}})
    shutil.copy({wheel!r}, directory)
    return {wheel!r}
"""


def _metadata(name: str, version: str, requires: Iterable[str] = ()) -> str:
    lines = ["Metadata-Version: 2.2", f"Name: {name}", f"Version: {version}"]
    return "\n".join([*lines, *(f"Requires-Dist: {line}" for line in requires), ""])


def wheel_files(
    name: str,
    version: str,
    requires: Iterable[str] = (),
    files: dict[str, str] | None = None,
    script: str = "",
) -> dict[str, str]:
    """By default the distribution is one module of its own name, with a `version`."""
    record = f"{name}-{version}.dist-info"
    content = {
        **(files or {f"{name}.py": f"version = {version!r}\n"}),
        f"{record}/METADATA": _metadata(name, version, requires),
        f"{record}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{record}/entry_points.txt": f"[console_scripts]\n{script}\n",
        f"{record}/RECORD": "",
    }
    return content | {f"{record}/RECORD": "".join(f"{path},,\n" for path in content)}


def zipped(files: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return buffer.getvalue()


class PythonIndex(Origin):
    def __init__(
        self,
        host: str = "127.0.0.1",
        tls: ssl.SSLContext | None = None,
        unbound: socket.socket | None = None,
    ) -> None:
        super().__init__(host, tls, unbound)
        self.simple = f"{self.url}/simple"
        self.fallback = lambda request: request.answer(b"", 404)
        self._links: dict[str, str] = {}

    def add_wheel(self, name: str, version: str = "1.0", year: int = 2020, **parts) -> None:
        content = zipped(wheel_files(name, version, **parts))
        self.add_file(name, f"{name}-{version}-py3-none-any.whl", content, year)

    def add_sdist(self, name: str, hook: str) -> None:
        """Version 1.0, whose build runs the code in `hook`."""
        wheel = f"{name}-1.0-py3-none-any.whl"
        files = {
            "PKG-INFO": _metadata(name, "1.0").encode(),
            "pyproject.toml": _PYPROJECT.encode(),
            "backend.py": _BACKEND.format(wheel=wheel).encode(),
            "hook.py": hook.encode(),
            wheel: zipped(wheel_files(name, "1.0")),
        }
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for path, content in files.items():
                member = tarfile.TarInfo(f"{name}-1.0/{path}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        self.add_file(name, f"{name}-1.0.tar.gz", buffer.getvalue())

    def add_file(self, name: str, file: str, content: bytes, year: int = 2020) -> None:
        link = (
            f'<a href="../../files/{file}#sha256={hashlib.sha256(content).hexdigest()}"'
            f' data-upload-time="{year}-01-01T00:00:00Z">{file}</a>\n'
        )
        self._links[name] = self._links.get(name, "") + link
        self.routes[f"/files/{file}"] = lambda request: request.answer(content)
        self.routes[f"/simple/{name}/"] = lambda request: self._list(name, request)

    def _list(self, name: str, request: Handler) -> None:
        request.answer(self._links[name].encode(), Content_Type="text/html")
