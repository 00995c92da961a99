"""What `config resolve` makes of a machine's files and some flags."""

import json

from .client import Json
from .machine import Machine

CONFIG = ".agents/console/config.yaml"  # In a project or a home.


def resolved(machine: Machine, *args: object) -> Json:
    done = machine.cli("config", "resolve", "--format", "json", *args)
    assert done.returncode == 0, done.stderr
    settings: Json = json.loads(done.stdout)
    return settings


def refusal(machine: Machine, *args: object) -> str:
    """The message for settings that must not load."""
    done = machine.cli("config", "resolve", *args)
    assert (done.returncode, done.stdout) == (2, ""), done
    return done.stderr
