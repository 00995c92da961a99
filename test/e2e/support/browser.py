"""Headless Chromium, for the tests marked `full`."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .waiting import WAIT_SECONDS


def chromium() -> str:
    found = shutil.which("chromium")
    assert found, "chromium is not on PATH: ./dev test --full installs it"
    return found


@contextmanager
def open_page(executable: str | Path, env: Mapping[str, str]) -> Iterator[Any]:
    # Imported here, because the quick tests collect this file and do not install Playwright.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu"], env=env, timeout=WAIT_SECONDS * 1000
        )
        page = browser.new_page(viewport={"width": 800, "height": 600})
        page.set_default_timeout(WAIT_SECONDS * 1000)
        yield page
        browser.close()
