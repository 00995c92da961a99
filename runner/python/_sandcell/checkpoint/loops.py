"""Gives an asyncio loop, such as that of top-level await, a new selector. Its tasks live on."""

from _signal import set_wakeup_fd  # type: ignore[import-not-found]

from .remarks import Losses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def mend(loop: "Any", losses: Losses) -> None:
    if loop.is_closed():
        return
    if loop.is_running():  # In a thread that is gone. A closed loop at least refuses new work.
        loop._closed, loop._thread_id = True, None
        return
    old = loop._selector
    waits = [key for key in old.get_map().values() if key.fd != loop._ssock.fileno()]
    for own in (old, loop._ssock, loop._csock):
        if hasattr(own, "fileno"):
            losses.dead.pop(own.fileno(), None)
        own.close()
    loop._selector = type(old)()
    loop._internal_fds -= 1
    loop._make_self_pipe()
    if getattr(loop, "_signal_handlers", None):
        set_wakeup_fd(loop._csock.fileno())
    for key in waits:
        if key.fd in losses.dead:  # Whoever waits for it is called once, and meets the error.
            loop._ready.extend(handle for handle in key.data if handle)
        else:
            loop._selector.register(key.fileobj, key.events, key.data)
