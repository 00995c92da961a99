"""Sessions placed through SSH: what a call costs beyond SSH, and what each costs the gateway."""

import json
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from e2e.support.sshd import Sshd

from .. import host
from ..consoles import Console
from ..consoles.sandcell import Sandcell
from ..http_server import Agent, Server, serving
from ..report import Section, Table, Target, quantity
from ..sampling import Sampler, Series

_IDLE_SECONDS = 3
_CALLS = 1000
_LOGINS_AT_ONCE = 4  # sshd begins to drop them at 10.


class _Echo(Console):
    def connect(self) -> None:
        self.run("")

    def run(self, code: str) -> str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(code.encode() + b"\n")
        self.process.stdin.flush()
        if line := self.process.stdout.readline():
            return str(line.decode())
        raise self.ended()


def _within_a_millisecond(table: Table) -> Target:
    wanted = "within 1 ms of SSH's round trip"
    ours, theirs = table.rows["sandcell"].median, table.rows["ssh"].median
    if ours is None or theirs is None:
        return Target(table.title, wanted)
    return Target(table.title, wanted, f"{quantity(ours - theirs, 'ms')} more", ours - theirs <= 1)


def _round_trips(sampler: Sampler, ssh: list[str], flags: list[str]) -> Section:
    def burst(call: Callable[[], float]) -> list[float]:
        return [call() for _ in range(31)][1:]

    def after_a_pause(call: Callable[[], float]) -> float:
        time.sleep(0.1)
        return call()

    with Sandcell("python", *flags) as placed, _Echo([*ssh, "cat"]) as echo:
        placed.connect()
        echo.connect()
        calls = {
            "sandcell": partial(placed.time, "6 * 7", "42"),
            "ssh": partial(echo.time, "6 * 7", "6 * 7"),
        }
        bursts = {name: partial(burst, call) for name, call in calls.items()}
        close = sampler.interleave(bursts, rounds=20, warm_up=1)
        pauses = {name: partial(after_a_pause, call) for name, call in calls.items()}
        apart = sampler.interleave(pauses, rounds=40, warm_up=1, rotate=False)
        if not apart["sandcell"].failure:
            placed.undo()  # Shows that checkpoints were being taken.

    title = "Warm Python call through SSH"
    medians = [Table(title, "ms", close), Table(f"{title}, 200 ms apart", "ms", apart)]
    # A stall of 40 ms for a delayed acknowledgement would show here.
    tails = {name: series.percentile(99) for name, series in close.items()}
    return Section(
        [*medians, Table(f"{title}, 99th percentile", "ms", tails)],
        [_within_a_millisecond(table) for table in medians],
    )


def _start(server: Server) -> Agent:
    agent = Agent(server)
    _call([agent], 1)
    return agent


def _call(agents: list[Agent], times: int) -> None:
    for number in range(times):
        if (answer := agents[number % len(agents)].send(python="6 * 7")) != "42":
            raise RuntimeError(f"a placed session gave {answer}")


def _cpu_during(work: Callable[[], None], gateway: int) -> tuple[float, float]:
    """The seconds that the gateway spends, and that all its launchers do."""
    pids = [gateway, *host.children(gateway)]
    before = [host.cpu_seconds(pid) for pid in pids]
    work()
    spent = [host.cpu_seconds(pid) - start for pid, start in zip(pids, before, strict=True)]
    return spent[0], sum(spent[1:])


def _costs(flags: list[str], counts: tuple[int, ...]) -> list[Table]:
    rows: dict[tuple[str, str], dict[str, Series]] = defaultdict(dict)
    with serving(*flags) as server, ThreadPoolExecutor(_LOGINS_AT_ONCE) as threads:
        agents = [_start(server)]  # What happens only once is charged to no session.
        descriptors, memory = server.settled_descriptors(), server.kilobytes()
        for count in counts:
            agents += threads.map(_start, [server] * (count - len(agents)))
            opened = server.settled_descriptors() - descriptors
            idle = _cpu_during(partial(time.sleep, _IDLE_SECONDS), server.pid)
            busy = _cpu_during(partial(_call, agents, _CALLS), server.pid)
            launchers = sum(map(host.pss_of_tree, host.children(server.pid)))
            figures = {
                ("Gateway's memory per session", "KB"): (server.kilobytes() - memory) / (count - 1),
                ("Gateway's descriptors per session", "open"): opened / (count - 1),
                ("Gateway's idle CPU per session", "µs/s"): idle[0] / _IDLE_SECONDS / count * 1e6,
                ("Gateway's CPU per call", "µs"): busy[0] / _CALLS * 1e6,
                ("ssh's memory per session", "KB"): launchers / count * 1000,
                ("ssh's idle CPU per session", "µs/s"): idle[1] / _IDLE_SECONDS / count * 1e6,
                ("ssh's CPU per call", "µs"): busy[1] / _CALLS * 1e6,
            }
            for heading, value in figures.items():
                rows[heading][f"{count} placed sessions"] = Series([value])
    return [Table(title, unit, row) for (title, unit), row in rows.items()]


def measure(sampler: Sampler) -> Section:
    with Sshd(host.environment()) as sshd:
        ssh = [*sshd.ssh, "node"]
        placements = {"ssh": {"launcher": ssh, "command": str(host.SANDCELL)}}
        flags = ["-c", f"placements={json.dumps(placements)}"]
        trips = _round_trips(sampler, ssh, flags)
        costs = _costs(flags, (3, 10) if sampler.quick else (10, 100))
    return Section([*trips.tables, *costs], trips.targets)
