"""Makes what depends on a lost thread, child or descriptor work again, or else fail plainly.

None of these libraries offers a way to do so, hence their private names.
"""

import sys
from _signal import SIGKILL, set_wakeup_fd  # type: ignore[import-not-found]
from posix import getpid

from . import loops, pools, threads
from .remarks import Losses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _end_subprocess(process: "Any", losses: Losses) -> None:
    """`poll` would take "no such child" for an exit status of 0."""
    if process.returncode is None:
        process.returncode = -SIGKILL
        losses.children.append(process)


def _end_process(process: "Any", losses: Losses) -> None:
    process._parent_pid = getpid()
    if process._popen is not None and process._popen.returncode is None:
        process._popen.returncode = -SIGKILL
        losses.children.append(process)


def _forget_waiters(condition: "Any", losses: Losses) -> None:
    """Or a lost thread would get the notice that a new one waits for, as in a `queue.Queue`."""
    condition._waiters.clear()


def _close_sqlite(connection: "Any", losses: Losses) -> None:
    """Until then, SQLite would share the dead file's locks with any new connection to it."""
    sqlite = sys.modules["_sqlite3"]
    try:
        databases = sqlite.Cursor(connection).execute("pragma database_list").fetchall()
        is_sound = not any(path in losses.dead.values() for _, _, path in databases)
    except sqlite.OperationalError:
        is_sound = False
    if not is_sound:
        sqlite.Connection.close(connection)
        losses.closed.append(connection)


_MENDS: "dict[str, Callable[[Any, Losses], None]]" = {
    "subprocess.Popen": _end_subprocess,
    "multiprocessing.process.BaseProcess": _end_process,
    "threading.Condition": _forget_waiters,
    "_sqlite3.Connection": _close_sqlite,
    "asyncio.selector_events.BaseSelectorEventLoop": loops.mend,
    **pools.MENDS,
}


def mend(losses: Losses) -> None:
    wakeup = set_wakeup_fd(-1)
    if wakeup >= 0 and wakeup not in losses.dead:
        set_wakeup_fd(wakeup)
    mends = {}
    for name, action in _MENDS.items():
        module, _, class_name = name.rpartition(".")
        if kind := getattr(sys.modules.get(module), class_name, None):
            mends[kind] = action
    found = threads.instances(*mends) if mends else []
    # Python 3.9's collector does not know of SQLite's connections.
    candidates = {id(each): each for each in (*found, *losses.variables.values())}
    for kind, action in mends.items():
        for each in candidates.values():
            if issubclass(type(each), kind):
                try:
                    action(each, losses)
                except Exception:  # Half built, or another version's. The rest is worth having.
                    pass
