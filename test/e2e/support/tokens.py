"""An HTTP server with a token for each of two agents."""

import signal
from pathlib import Path

from .endpoint import TOKEN, Endpoint
from .machine import Machine
from .waiting import until

ONE, TWO, THREE = (f"{TOKEN}-{number}" for number in (1, 2, 3))
BOTH = f"one {ONE}\ntwo {TWO}\n"


def save_tokens(path: Path, text: str = BOTH) -> Path:
    """Replace the file as an editor does, by renaming a new one over it."""
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    draft.write_text(text, encoding="utf-8")
    return draft.replace(path)


def listen_for_two(machine: Machine, *args: object, **settings: object) -> Endpoint:
    return machine.listen(
        "--token-file", save_tokens(machine.outside / "tokens"), *args, **settings
    )


def reload_tokens(machine: Machine, endpoint: Endpoint, text: str | None = None) -> None:
    """Rewrite the file of `listen_for_two`, send SIGHUP, and wait for the server's verdict."""
    if text is not None:
        save_tokens(machine.outside / "tokens", text)
    earlier = machine.log_text().count("tokens reloaded") + _failures(machine)
    endpoint.process.send_signal(signal.SIGHUP)
    until(lambda: machine.log_text().count("tokens reloaded") + _failures(machine) > earlier)


def admits(endpoint: Endpoint, token: str) -> bool:
    status = endpoint.fetch("/metrics", headers=endpoint.bearer(token)).status
    assert status in (200, 401)
    return status == 200


def _failures(machine: Machine) -> int:
    return machine.log_text().count("tokens not reloaded")
