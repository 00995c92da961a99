"""What file rules add to the time to the first result."""

import json
import tempfile
import time
from functools import partial
from pathlib import Path

from .. import host
from ..consoles.mcp import McpConsole
from ..report import Section, Table, at_most
from ..sampling import Probe, Sampler


def _configuration(root: Path, count: int) -> Path:
    """Denied files, denied directories and writable roots, whose metadata needs mounts too."""
    rules: dict[str, list[str]] = {"deny": [], "read_write": []}
    for number in range(count):
        path = root / f"path-{number}"
        if number % 3 == 0:
            path.touch()
        else:
            path.mkdir(exist_ok=True)
        rules["read_write" if number % 3 == 2 else "deny"].append(str(path))
    file = root / f"{count}.json"
    file.write_text(json.dumps({"sandbox": {"filesystem": rules}}))
    return file


def _first_result(configuration: Path) -> float:
    command: list[str | Path] = [host.SANDCELL, "serve", "--config-file", configuration]
    began = time.perf_counter()
    with McpConsole(command, "send", "python") as console:
        console.connect()
        console.time("6 * 7", "42")
        return (time.perf_counter() - began) * 1000


def measure(sampler: Sampler) -> Section:
    with tempfile.TemporaryDirectory() as directory:

        def probes(*counts: int) -> dict[str, Probe]:
            return {
                f"{count:,} rules": partial(_first_result, _configuration(Path(directory), count))
                for count in counts
            }

        # Apart, so that clearing away a thousand rules' placeholders is not charged to the others.
        rows = {
            **sampler.interleave(probes(0, 100), rounds=9, warm_up=1),
            **sampler.interleave(probes(1000), rounds=3, warm_up=0),
        }
    target = at_most("First result with 100 rules", rows["100 rules"], 2, rows["0 rules"], "none")
    return Section([Table("Start to first Python result, by file rules", "ms", rows)], [target])
