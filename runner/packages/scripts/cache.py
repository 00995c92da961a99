"""The cache. An entry is built aside and renamed into place, so it is either whole or absent."""

from __future__ import annotations

import contextlib
import hashlib
import json
import shutil
import tempfile
import time
from pathlib import Path

ABANDONED_AFTER_SECONDS = 24 * 60 * 60


class Failure(Exception):
    """Ends the run. The message is empty if the log has already said why."""


class Cache:
    def __init__(self, root: Path) -> None:
        self.root = root

    def __enter__(self) -> Cache:
        runs = self.root / "scratch"
        runs.mkdir(parents=True, exist_ok=True)
        for run in runs.iterdir():  # A run that is killed cannot clear up after itself.
            with contextlib.suppress(OSError):
                if time.time() - run.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                    shutil.rmtree(run)
        self._scratch = tempfile.mkdtemp(dir=runs)
        return self

    def __exit__(self, *error: object) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def entry(self, kind: str, *identity: object) -> Path:
        """Where the thing with this identity is, or will be."""
        digest = hashlib.sha256(json.dumps(identity, default=str, sort_keys=True).encode())
        return self.root / kind / digest.hexdigest()[:20]

    def draft(self) -> Path:
        """A new directory that lasts until it is published or the run ends."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def publish(self, draft: Path, entry: Path) -> None:
        entry.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.replace(entry)
        except OSError:
            if not entry.is_dir():  # Otherwise another server has built the same thing first.
                raise

    def write(self, entry: Path, content: bytes, mode: int = 0o644) -> None:
        draft = self.draft() / entry.name
        draft.write_bytes(content)
        draft.chmod(mode)
        self.publish(draft, entry)


def log(message: str) -> None:
    print(message, flush=True)
