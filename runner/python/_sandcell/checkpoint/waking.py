"""Turns a woken copy into the worker."""

from ..channel import channel
from . import Record, reopening


def wake(record: Record, received: "list[int]") -> None:
    reopening.reopen(record.descriptors, received)
    channel.reconnect()
    if record.random:
        generator, state = record.random
        generator.setstate(state)
    channel.receive()
    if record.libraries and (reason := record.libraries.wake()):
        record.libraries.move(reason, [])
    channel.send(b"A")
