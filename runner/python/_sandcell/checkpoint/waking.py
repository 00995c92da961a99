"""Turns a woken copy into the worker."""

import sys
from _thread import get_native_id

from .. import fork_hooks, streams
from ..channel import channel
from . import Record, remarks, reopening

_never_finalised: "list[object]" = []


def wake(record: Record, received: "list[int]") -> None:
    """Answers `U`, or has a fresh interpreter do so."""
    dead = reopening.reopen(record.descriptors, received)
    channel.reconnect()
    obstacle = record.libraries.wake() if record.libraries else ""
    if obstacle:  # Such a library's own event loop is no loss.
        dead = {fd: target for fd, target in dead.items() if not target.startswith("anon_inode:")}
    losses = remarks.Losses(record, dead)
    if dead or record.threads or record.had_children:
        from . import mending

        mending.mend(losses)
    if record.threads:
        _forget_threads()
    if thread := getattr(sys.modules.get("threading"), "_main_thread", None):
        thread._native_id = get_native_id()
    if record.random:
        generator, state = record.random
        generator.setstate(state)
    sentences = losses.describe()
    channel.receive()  # The `U`, which a fresh interpreter must not find.
    if record.libraries and obstacle:
        record.libraries.move(obstacle, sentences)
    channel.send(b"A", ". ".join(sentences).encode("utf-8", "replace"))


def _forget_threads() -> None:
    """Otherwise the copy is all that the worker was, and no library needs to hear of the fork."""
    for hook in list(fork_hooks.for_child):
        try:
            hook()
        except Exception:  # Such as releasing a lock that its `before` hook never took.
            pass
    reader = sys.modules.get("_sandcell.stdin")
    if reader and reader.forget_readers():  # One of them held the stream's lock.
        stuck, fresh = sys.__stdin__, streams.open_stream(0)
        _never_finalised.append(stuck)
        vars(sys).update(
            {name: fresh for name in ("stdin", "__stdin__") if vars(sys)[name] is stuck}
        )
