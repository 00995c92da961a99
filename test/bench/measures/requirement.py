"""What a requirement that is already in the cache adds to the time to the first result."""

import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .. import host
from ..consoles.mcp import McpConsole
from ..report import Section, Table, Target, figure
from ..sampling import Sampler

_LIMIT_MS = 50
_WHEEL = {
    "tiny.py": "answer = 42\n",
    "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
    "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "tiny-1.dist-info/RECORD": "",
}


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _index() -> Iterator[str]:
    """Serves one package on loopback. A directory listing is a valid index."""
    with tempfile.TemporaryDirectory() as root:
        Path(root, "tiny").mkdir()
        with zipfile.ZipFile(Path(root, "tiny/tiny-1-py3-none-any.whl"), "w") as wheel:
            for name, text in _WHEEL.items():
                wheel.writestr(name, text)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}/"
            finally:
                server.shutdown()


def _first_result(index: str, **arguments: object) -> float:
    command: list[str | Path] = ["env", f"UV_DEFAULT_INDEX={index}", host.SANDCELL, "serve"]
    began = time.perf_counter()
    with McpConsole(command, "send", "python") as console:
        console.connect()
        result = console.request("tools/call", name="send", arguments=arguments)
        elapsed = (time.perf_counter() - began) * 1000
    if "answer 42" not in str(result["content"]):
        raise RuntimeError(f"expected the answer, got {result['content']}")
    return elapsed


def measure(sampler: Sampler) -> Section:
    with _index() as index:
        probes = {
            "none": partial(_first_result, index, python="print('answer', 42)"),
            "cached": partial(
                _first_result,
                index,
                python="import tiny; print('answer', tiny.answer)",
                requirements={"python": ["tiny"]},
            ),
        }
        rows = sampler.interleave(probes, rounds=9, warm_up=1)  # The warm-up fills the cache.
    name, wanted = "First result with a cached requirement", f"under {_LIMIT_MS} ms more"
    cached, none = rows["cached"].median, rows["none"].median
    if cached is None or none is None:
        target = Target(name, wanted)
    else:
        target = Target(name, wanted, f"{figure(cached - none)} ms", cached - none < _LIMIT_MS)
    return Section([Table("Start to first Python result, by requirement", "ms", rows)], [target])
