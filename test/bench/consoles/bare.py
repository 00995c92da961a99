"""An interpreter on its own: the floor for everything else."""

import subprocess
import time

from .. import host

PYTHON = (host.PYTHON, "-c")
RSCRIPT = ("Rscript", "-e")


def time_bare(interpreter: tuple[str, str], code: str) -> float:
    """Return the milliseconds from start to exit, with the output read from a pipe."""
    directory, environment = host.project(), host.environment()
    start = time.perf_counter()
    done = subprocess.run(
        [*interpreter, code], cwd=directory, env=environment, capture_output=True, check=False
    )
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return (time.perf_counter() - start) * 1000
