"""What the proxy costs, beside a direct connection and tinyproxy."""

import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache, partial

from .. import host
from ..report import Section, Table, Target, faster, figure
from ..sampling import Probe, Sampler, Series
from ..traffic import Direct, Route, Sandboxed, Tinyproxy, origin
from ..traffic.client import TUNNELS

ROUTES: dict[str, Callable[[int], Route]] = {
    "sandcell": Sandboxed,
    "direct": Direct,
    "tinyproxy": Tinyproxy,
}
PROXIES: dict[str, Callable[[int], Sandboxed | Tinyproxy]] = {
    "sandcell": Sandboxed,
    "tinyproxy": Tinyproxy,
}
CALLS_PER_SAMPLE = 100
SLOWEST_DOWNLOAD = 90  # MB/s


def _probe(route: Route, job: str) -> Probe:
    open_once = cache(route.open)

    def probe() -> float:
        open_once()
        return route.run(job)

    return probe


def _compare(sampler: Sampler, port: int, job: str) -> dict[str, Series]:
    with ExitStack() as running:
        routes = {name: running.enter_context(make(port)) for name, make in ROUTES.items()}
        probes = {name: _probe(route, job) for name, route in routes.items()}
        return sampler.interleave(probes, rounds=5, warm_up=1)


def _memory_for_tunnels(make: Callable[[int], Sandboxed | Tinyproxy], port: int) -> float:
    with make(port) as route:
        route.open()
        resident = partial(host.megabytes, f"/proc/{route.process.pid}/smaps_rollup", "Rss")
        before = resident()
        route.begin("hold")
        added = resident() - before
        if (held := route.end()) != TUNNELS:
            raise RuntimeError(f"only {held:.0f} tunnels stayed open")
        return added


def _warm_call(route: Sandboxed) -> float:
    def call() -> float:
        time.sleep(0.002)  # Spreads the calls over the download.
        return route.console.time("6 * 7", "42")

    return statistics.median(call() for _ in range(CALLS_PER_SAMPLE))


def _warm_call_during_download(route: Sandboxed) -> float:
    route.begin("download")
    milliseconds = _warm_call(route)
    if (rate := route.end()) < SLOWEST_DOWNLOAD:
        raise RuntimeError(f"the download reached only {figure(rate)} MB/s")
    return milliseconds


def _warm_calls(sampler: Sampler, port: int) -> dict[str, Series]:
    with Sandboxed(port) as route:
        open_once = cache(route.open)

        def probe(take: Callable[[Sandboxed], float]) -> float:
            open_once()
            return take(route)

        probes: dict[str, Probe] = {
            "sandcell": partial(probe, _warm_call_during_download),
            "with no download": partial(probe, _warm_call),
        }
        return sampler.interleave(probes, rounds=5, warm_up=1)


def _half_of_direct(measure: str, rows: Mapping[str, Series]) -> Target:
    wanted = "at least 0.5x direct"
    ours, direct = rows["sandcell"].median, rows["direct"].median
    if ours is None or direct is None:
        return Target(measure, wanted)
    return Target(measure, wanted, f"{figure(ours / direct)}x", ours / direct >= 0.5)


def _adds_under(table: Table, limit: float, base: float | None = 0) -> Target:
    wanted = f"under {limit:g} {table.unit} more"
    ours = table.rows["sandcell"].median
    if ours is None or base is None:
        return Target(table.title, wanted)
    return Target(table.title, wanted, f"{figure(ours - base)} {table.unit}", ours - base < limit)


def measure(sampler: Sampler) -> Section:
    with origin() as port:
        bulk = Table("Tunnel throughput", "MB/s", _compare(sampler, port, "bulk"))
        small = Table("Small request", "ms", _compare(sampler, port, "small"))
        probes = {name: partial(_memory_for_tunnels, make, port) for name, make in PROXIES.items()}
        held = Table(f"Memory for {TUNNELS:,} tunnels", "MB", sampler.interleave(probes, rounds=3))
        warm = Table("Warm call during a download at 100 MB/s", "ms", _warm_calls(sampler, port))
    targets = [
        _half_of_direct(bulk.title, bulk.rows),
        faster(small.title, small.rows, "tinyproxy"),
        _adds_under(held, 50),
        _adds_under(warm, 2, warm.rows["with no download"].median),
    ]
    return Section([bulk, small, held, warm], targets)
