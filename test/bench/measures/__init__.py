"""Each measure is one file and one line here."""

from collections.abc import Callable

from ..report import Section
from ..sampling import Sampler
from . import (
    checkpoints,
    endpoint,
    memory,
    overshoot,
    per_call,
    placement,
    printing,
    proxy,
    requirement,
    rules,
    startup,
    values,
    warm,
)

MEASURES: dict[str, Callable[[Sampler], Section]] = {
    "startup": startup.measure,
    "rules": rules.measure,
    "warm": warm.measure,
    "printing": printing.measure,
    "memory": memory.measure,
    "checkpoints": checkpoints.measure,
    "overshoot": overshoot.measure,
    "proxy": proxy.measure,
    "per-call": per_call.measure,
    "endpoint": endpoint.measure,
    "placement": placement.measure,
    "values": values.measure,
    "requirement": requirement.measure,
}
