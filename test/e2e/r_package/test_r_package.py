"""The R package, in a real R with ellmer. R starts slowly, so each test runs a whole file."""

import base64
import io
import json
import os
import re
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image

from support import REPOSITORY, Json, Machine, until
from support.network_namespace import NetworkNamespace

PACKAGE = REPOSITORY / "packaging/r"
HERE = Path(__file__).parent


@pytest.fixture
def network() -> Iterator[NetworkNamespace]:
    """R runs in a network of its own, so it cannot call out and no other test holds its ports."""
    with NetworkNamespace() as namespace:
        yield namespace


def program(name: str) -> Path:
    prefix = os.environ.get("SANDCELL_TEST_ELLMER")
    assert prefix, "SANDCELL_TEST_ELLMER is not set: ./dev test --full sets it"
    return Path(prefix, "bin", name)


@pytest.fixture(scope="module")
def library(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("library")
    quickly = ["--no-docs", "--no-byte-compile", "--no-test-load"]
    command = [program("R"), "CMD", "INSTALL", *quickly, f"--library={directory}", PACKAGE]
    subprocess.run(command, check=True)
    return directory


@pytest.fixture
def run(machine: Machine, network: NetworkNamespace) -> Callable[..., str]:
    """Run one of R's programs in the project, and return what it printed."""
    machine.env["PATH"] = f"{machine.binary.parent}:{machine.env['PATH']}"
    machine.env["TMPDIR"] = str(machine.outside)
    machine.env["TZ"] = "UTC"

    def to_its_end(name: str, *args: object, status: int = 0, **variables: object) -> str:
        done = subprocess.run(
            [*network.enter, program(name), *map(str, args)],
            cwd=machine.project,
            env=machine.env | {key: str(value) for key, value in variables.items()},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return to_its_end


def test_the_package_has_the_version_of_the_server():
    version = (REPOSITORY / "VERSION").read_text().strip()
    assert f"\nVersion: {version}\n" in (PACKAGE / "DESCRIPTION").read_text()


@pytest.mark.full
@pytest.mark.timeout(900)
def test_r_cmd_check_finds_nothing(machine, run):
    # The check looks for dependency cycles in a repository, so it gets an empty one.
    machine.file(machine.root / "cran/src/contrib/PACKAGES", "")
    machine.file(machine.home / ".Rprofile", f'options(repos = "file://{machine.root}/cran")\n')
    run("R", "CMD", "build", PACKAGE)
    (tarball,) = machine.project.glob("sandcell_*.tar.gz")
    report = run("R", "CMD", "check", "--no-manual", tarball.name)
    assert "\nStatus: OK\n" in report, report


@pytest.mark.full
@pytest.mark.timeout(900)
@pytest.mark.parametrize("file", ["test-policies.R", "test-tool.R"])
def test_the_package_drives_a_real_server(run, library, file):
    report = run("Rscript", HERE / "run.R", HERE / file, R_LIBS=library)
    assert re.search(r"FAIL 0 .* SKIP 0 \| PASS [1-9]", report), report


@contextmanager
def scripted_model(network: NetworkNamespace, calls: list[Json]) -> Iterator[tuple[str, list]]:
    """Anthropic's API, making one of the calls a turn. Gives its URL and the requests so far."""
    requests: list[Json] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            turn = len(request["messages"]) // 2
            block: Json = {"type": "text", "text": "The analysis is done."}
            if turn < len(calls):
                block = {"type": "tool_use", "id": f"c{turn}", "name": "send", "input": calls[turn]}
            counts = ("input", "output", "cache_creation_input", "cache_read_input")
            answer = {"content": [block], "usage": {f"{name}_tokens": 1 for name in counts}}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = network.socket()
        server.socket.bind(("127.0.0.1", 0))
        server.socket.listen()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.socket.getsockname()[1]}", requests
        finally:
            server.shutdown()


def is_running(pid: int) -> bool:
    try:
        return "(sandcell) Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.full
def test_a_chat_gets_a_result_a_plot_and_an_error_and_the_server_ends_with_r(run, library, network):
    patient = {"timeout_ms": 120_000}
    calls = [
        {"r": "x <- 6 * 7; x", "python": None, "requirements": {}, **patient},
        {"r": "cat('drawing', x); plot(x)", **patient},
        {"r": "1", "python": "1"},
    ]
    with scripted_model(network, calls) as (url, requests):
        printed = run("Rscript", HERE / "chat.R", url, R_LIBS=library, status=-9)
    answer, server = printed.splitlines()
    assert answer == "The analysis is done."

    (tool,) = requests[0]["tools"]
    assert tool["name"] == "send" and "live console" in tool["description"]
    assert "interrupt" in tool["input_schema"]["properties"]["control"]["enum"]
    assert not tool["input_schema"].get("required")

    result, plot, error = (turn["content"] for turn in requests[-1]["messages"][2::2])
    assert (result[0]["content"], result[0]["is_error"]) == ("[1] 42", False)
    assert any("drawing 42" in block.get("text", "") for block in plot)
    (image,) = (block["source"] for block in plot if block["type"] == "image")
    assert Image.open(io.BytesIO(base64.b64decode(image["data"]))).size == (800, 600)
    assert error[0]["is_error"] and "Nothing ran" in error[0]["content"]

    until(lambda: not is_running(int(server)), "the server to end")
