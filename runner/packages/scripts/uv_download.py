"""Gets uv from its wheel on the package index, for a machine that has none."""

from __future__ import annotations

import hashlib
import html
import io
import platform
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from cache import Cache, Failure, log
from sources import Sources

ADVICE = "Preparing Python packages needs uv. Ask the user to put it on PATH: pipx install uv"


def obtain(cache: Cache, sources: Sources) -> Path:
    program = cache.entry("tools", platform.machine()) / "uv"
    if not program.exists():
        log("Downloading uv")
        try:
            cache.write(program, _download(sources), 0o755)
        except Failure as failure:
            raise Failure(f"{failure}\n{ADVICE}") from failure
    return program


def _download(sources: Sources) -> bytes:
    if sources.no_index:
        raise Failure("pip's settings forbid the use of an index.")
    page, address = sources.fetch(f"{sources.index.rstrip('/')}/uv/")
    url = urljoin(address, _newest_wheel(page.decode("utf-8", "replace")))
    expected = urlsplit(url).fragment
    wheel = sources.fetch(url)[0]
    if expected != f"sha256={hashlib.sha256(wheel).hexdigest()}":
        raise Failure("The uv wheel does not match a SHA-256 hash given by the index.")
    try:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            return archive.read(next(n for n in archive.namelist() if n.endswith("/scripts/uv")))
    except (zipfile.BadZipFile, StopIteration) as error:
        raise Failure("The uv wheel does not contain the program.") from error


def _newest_wheel(page: str) -> str:
    libc = "manylinux" if platform.libc_ver()[0] == "glibc" else "musllinux"
    ours = re.compile(rf"\buv-(\d+(?:\.\d+)*)-py3-none-[\w.]*{libc}\w*_{platform.machine()}\b")
    wheels = []
    for anchor in re.findall(r"""<a\s(?:"[^"]*"|'[^']*'|[^>"'])*>""", page):
        link = re.search(r"""href=["']([^"']+)""", anchor)
        if link and "data-yanked" not in anchor and (name := ours.search(unquote(link[1]))):
            wheels.append(([int(part) for part in name[1].split(".")], html.unescape(link[1])))
    if not wheels:
        raise Failure("The index has no uv wheel for this machine.")
    return max(wheels)[1]
