"""How far a runaway cell gets past a limit before the watchdog stops it."""

import re
from functools import partial

from .. import host
from ..consoles.mcp import McpConsole
from ..report import Section, Table
from ..sampling import Sampler

MEMORY_MIB = 256
PROCESSES = 64

# Each prints its use as it grows, and stops growing by itself in case the watchdog fails.
ALLOCATE = """import os, time
held = []
for _ in range(512):
    held.append(b'x' * 2**22)
    pages = open('/proc/self/statm').read().split()
    print('use', (int(pages[1]) - int(pages[2])) * os.sysconf('SC_PAGESIZE') >> 20, flush=True)
time.sleep(2)"""
FORK = """import os, signal, time
for count in range(2, 400):
    if os.fork() == 0:
        signal.pause()
    print('use', count, flush=True)
time.sleep(2)"""


def _overshoot(setting: str, limit: int, unit: str, cell: str) -> float:
    serve = ["serve", "-c", f"sandbox.limits.{setting}={limit}{unit}"]
    command = ["env", "SANDCELL_LIMITS=watchdog", str(host.SANDCELL), *serve]
    with McpConsole(command, "send", "python") as console:
        console.connect()
        text = console.run(cell)
    if f"sandbox.limits.{setting}" not in text:
        raise RuntimeError(f"the cell was not stopped: {text[-200:]}")
    return max(map(int, re.findall(r"use (\d+)\n", text))) - limit


def measure(sampler: Sampler) -> Section:
    memory, processes = (
        sampler.interleave({"sandcell": partial(_overshoot, *case)}, rounds=5)
        for case in (("memory", MEMORY_MIB, "MiB", ALLOCATE), ("processes", PROCESSES, "", FORK))
    )
    tables = [
        Table(f"Watchdog: overshoot of a {MEMORY_MIB} MiB limit", "MiB", memory),
        Table(f"Watchdog: overshoot of a limit of {PROCESSES} processes", "processes", processes),
    ]
    return Section(tables, [])
