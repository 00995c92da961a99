"""Where the resolver's script finds uv, indexes and DuckDB extensions."""

import gzip
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from support import REPOSITORY, WAIT_SECONDS
from support.certificates import Authority
from support.python_index import PythonIndex, wheel_files, zipped

SCRIPT = REPOSITORY / "runner/packages/scripts/resolve_python.py"
UV_WHEEL = f"uv-1.10-py3-none-manylinux_2_17_{platform.machine()}.whl"


@pytest.fixture
def index(machine):
    index = machine.enter_context(PythonIndex())
    index.add_wheel("alpha")
    return index


def resolve(machine, *arguments):
    """Returns the result's fields, or None, and the log."""
    result = machine.outside / "result"
    places = ["--cache", machine.outside / "cache", "--result", result]
    run = subprocess.run(
        [sys.executable, "-I", "-B", SCRIPT, *places, *arguments],
        env=machine.env,
        cwd=machine.project,
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS,
    )
    lines = result.read_text().splitlines() if run.returncode == 0 else None
    return lines and dict(line.split("=", 1) for line in lines), run.stdout + run.stderr


def offer_uv(machine, index):
    """Takes uv off PATH, and puts a wheel that leads to it on the index."""
    program = shutil.which("uv", path=machine.env["PATH"])
    assert program, "uv is missing: see test/requirements.txt"
    wheel = zipped({"uv-1.10.data/scripts/uv": f'#!/bin/sh\nexec "{program}" "$@"\n'})
    index.add_file("uv", UV_WHEEL, wheel)
    index.add_file("uv", UV_WHEEL.replace("1.10", "1.9"), b"older")
    index.add_file("uv", "uv-2.0-py3-none-win_amd64.whl", b"foreign")
    (machine.outside / "bwrap").symlink_to(shutil.which("bwrap"))
    machine.env["PATH"] = str(machine.outside)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".config/pip/pip.conf", "[global]\nindex-url = URL"),
        (".config/uv/uv.toml", 'index-url = "URL"'),
        (".config/uv/uv.toml", '[[index]]\nurl = "URL"\ndefault = true'),
    ],
)
def test_uv_and_packages_come_from_the_index_in_the_users_settings(machine, index, file, text):
    offer_uv(machine, index)
    machine.file(machine.home / file, text.replace("URL", index.simple.replace("//", "//me:pw@")))
    machine.file("uv.toml", "not even TOML")
    reply = machine.serve().python(
        "import alpha; alpha.version", requirements={"python": ["alpha"]}
    )
    reply.ok().has("'1.0'")
    wheel = next(request for request in index.seen if request.path.endswith(UV_WHEEL))
    assert wheel.headers["Authorization"] == "Basic bWU6cHc="


def test_a_uv_that_fails_its_hash_is_refused_with_advice(machine, index):
    offer_uv(machine, index)
    index.routes[f"/files/{UV_WHEEL}"] = lambda request: request.answer(b"something else")
    machine.env["UV_DEFAULT_INDEX"] = index.simple
    result, log = resolve(machine, "--", "alpha")
    assert result is None
    assert "SHA-256" in log and "pipx install uv" in log
    assert resolve(machine, "--", "pytest") == ([], "")


@pytest.mark.parametrize("text", ["--no-index", "./alpha", "alpha @ file:///x", "alpha-1.tar.gz"])
def test_a_flag_path_or_url_is_no_requirement(machine, index, text):
    machine.env["UV_DEFAULT_INDEX"] = index.simple
    result, log = resolve(machine, "--", text)
    assert result is None
    assert "is not a package name" in log


def test_duckdb_extensions_are_downloaded_once_for_the_users_version(machine, index):
    # A wheel that lends out the installed DuckDB, which saves packing it.
    duckdb = metadata.distribution("duckdb")
    lender = (
        f"import sys; sys.path[0] = {str(duckdb.locate_file(''))!r}\n"
        "del sys.modules['duckdb']; import duckdb"
    )
    files = wheel_files("duckdb", duckdb.version, files={"duckdb.py": lender})
    index.add_file("duckdb", f"duckdb-{duckdb.version}-py3-none-any.whl", zipped(files))
    repository = machine.enter_context(PythonIndex())
    repository.fallback = lambda request: request.answer(
        gzip.compress(b"extension"), 200 if "sqlite_scanner" in request.path else 404
    )
    machine.env |= {"UV_DEFAULT_INDEX": index.simple, "DUCKDB_EXTENSION_REPOSITORY": repository.url}
    for _ in range(2):
        result, log = resolve(machine, "--duckdb", "json", "--duckdb", "sqlite")
        assert result, log
    (file,) = Path(result["duckdb"]).glob(f"v{duckdb.version}/linux_*/*")
    assert (file.name, file.read_bytes()) == ("sqlite_scanner.duckdb_extension", b"extension")
    assert len(repository.seen) == 1
    result, log = resolve(machine, "--duckdb", "nope")
    assert result is None
    assert "nope.duckdb_extension.gz" in log and "404" in log


def test_a_private_authority_is_trusted_once_pips_settings_name_it(machine):
    authority = machine.outside / "authority.pem"
    index = machine.enter_context(PythonIndex(tls=Authority(authority).server_context()))
    index.add_wheel("alpha")
    machine.env |= {"UV_DEFAULT_INDEX": index.simple, "UV_HTTP_RETRIES": "0"}
    result, log = resolve(machine, "--", "alpha")
    assert result is None
    assert "certificate" in log
    offer_uv(machine, index)
    machine.env["PIP_CERT"] = str(authority)
    result, log = resolve(machine, "--", "alpha")
    assert result, log
