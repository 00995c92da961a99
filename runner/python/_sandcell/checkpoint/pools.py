"""Pools whose threads or processes a woken copy has lost. They would take work and never do it."""

import sys

from .remarks import Losses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LOST_TASK = "the task did not survive when the session was restored"


def _restart_threads(executor: "Any", losses: Losses) -> None:
    executor._threads.clear()
    executor._work_queue = type(executor._work_queue)()
    executor._idle_semaphore = type(executor._idle_semaphore)(0)


def _break_executor(executor: "Any", losses: Losses) -> None:
    executor._broken = "make a new pool: this one did not survive when the session was restored"
    losses.children.append(executor)


def _fail_future(future: "Any", losses: Losses) -> None:
    if losses.record.threads and not future.done():
        future.set_exception(RuntimeError(_LOST_TASK))


def _end_pool(pool: "Any", losses: Losses) -> None:
    if pool._state == "RUN":
        losses.children.append(pool)
    pool._state = "TERMINATE"
    error = RuntimeError(_LOST_TASK)
    for job in pool._cache.values():
        if hasattr(job, "_event"):
            job._success, job._value = False, error
            job._event.set()
        else:  # The iterator of `imap`.
            job._items.append((False, error))
            job._length = job._index


def _close_wakeup(wakeup: "Any", losses: Losses) -> None:
    wakeup._closed = True


def _forget_tracker(tracker: "Any", losses: Losses) -> None:
    tracker._fd = tracker._pid = None


def _forget_fork_server(server: "Any", losses: Losses) -> None:
    server._forkserver_address = server._forkserver_alive_fd = server._forkserver_pid = None


def _forget_reusable(executor: "Any", losses: Losses) -> None:
    """scikit-learn's `n_jobs` then starts a new one."""
    executor._flags.shutdown = True
    vars(sys.modules["joblib.externals.loky.reusable_executor"])["_executor"] = None


MENDS: "dict[str, Callable[[Any, Losses], None]]" = {
    "concurrent.futures.thread.ThreadPoolExecutor": _restart_threads,
    "concurrent.futures.process.ProcessPoolExecutor": _break_executor,
    "concurrent.futures.process._ThreadWakeup": _close_wakeup,
    "concurrent.futures._base.Future": _fail_future,
    "multiprocessing.pool.Pool": _end_pool,
    "multiprocessing.resource_tracker.ResourceTracker": _forget_tracker,
    "multiprocessing.forkserver.ForkServer": _forget_fork_server,
    "joblib.externals.loky.reusable_executor._ReusablePoolExecutor": _forget_reusable,
    "joblib.externals.loky.process_executor._ThreadWakeup": _close_wakeup,
    "joblib.externals.loky.backend.resource_tracker.ResourceTracker": _forget_tracker,
}
