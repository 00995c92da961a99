"""Fixtures for the tests that drive the built binary."""

import os
import signal
from collections.abc import Callable, Iterator

import pytest

pytest.register_assert_rewrite("support")

from support import Client, Machine  # noqa: E402 (must follow the line above)

# nohup and a shell's `&` ignore these, and so would every program that a test starts and then
# signals. A handler is not inherited.
for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture
def machine() -> Iterator[Machine]:
    with Machine() as fresh:
        yield fresh


@pytest.fixture
def client(machine: Machine) -> Client:
    """A client of its own server, under the default policy."""
    return machine.serve()


@pytest.fixture
def snapshot(request: pytest.FixtureRequest) -> Callable[[str, str], None]:
    """Compare text with `snapshots/NAME` beside the test. SANDCELL_UPDATE_SNAPSHOTS=1 rewrites."""

    def compare(name: str, text: str) -> None:
        path = request.path.parent / "snapshots" / name
        if os.environ.get("SANDCELL_UPDATE_SNAPSHOTS") == "1":
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
        hint = "if the change is intended, run again with SANDCELL_UPDATE_SNAPSHOTS=1"
        assert path.exists(), f"{path} is missing; {hint}"
        assert text == path.read_text(encoding="utf-8"), hint

    return compare


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item):
    """Show what the servers wrote to stderr beside a failure."""
    report = yield
    if report.failed:
        for live in Machine.live:
            if log := live.log_text():
                report.sections.append((f"server stderr ({live.root.name})", log[-8000:]))
    return report
