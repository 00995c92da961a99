import pytest

from support import Machine

# A module that is None in sys.modules cannot be imported, as if it were not installed.
HIDDEN = {
    "pandas": [],
    "pandas alone": ["pyarrow", "polars"],
    "polars": ["pandas"],
    "plain": ["pandas", "polars", "numpy", "pyarrow"],
}
PRELUDE = """
import sys
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo
"""


@pytest.fixture(scope="session")
def session_with():
    """Gives the one shared session in which data frames are held by that library."""
    with Machine() as machine:
        started = {}

        def session(library):
            if library not in started:
                client = started[library] = machine.serve()
                imports = {"pandas": "import numpy as np, pandas as pd, polars as pl"}
                hide = f"sys.modules.update(dict.fromkeys({HIDDEN[library]}))"
                client.python(f"{PRELUDE}\n{hide}\n{imports.get(library, '')}")
            return started[library]

        yield session


@pytest.fixture
def shared(session_with):
    return session_with("pandas")
