"""`config resolve`, and the reference page and JSON Schema, which describe the same keys."""

import json
import os

import jsonschema
import pytest

from support import REPOSITORY
from support.settings import CONFIG, resolved

EVERYTHING = {
    "languages": ["r", "sql"],
    "python": {
        "first_available": [
            {"existing": ".venv"},
            "active_venv",
            {"managed": {"version": "3.10", "packages": ["numpy>=2"], "resolution": "fixed"}},
        ]
    },
    "r": {"executable": "/opt/R", "packages": ["sf"], "resolution": "explicit", "vanilla": True},
    "startup": {"language": "python", "code": 'print("é")\n\tx = "\\"\n'},
    "cache": "host",
    "inherit_environment": False,
    "environment": {"A": "null", "B": None, "C": "1e3", "<<": "~", "no": "", "D": "a: b #c"},
    "tool": {
        "description": "d",
        "instructions": "i",
        "parameters": {"stdin": {"enabled": False, "description": "s"}},
    },
    "sandbox": {
        "profile": {"inherit_codex": {"fallback": "workspace"}},
        "tempdir": "read_write",
        "filesystem": {
            "read_only": ["~"],
            "read_write": ["."],
            "deny": ["*"],
            "baseline": "minimal",
        },
        "network": {
            "proxy": {
                "socks5": "tcp_udp",
                "allow_upstream_proxy": True,
                "domains": {"allow": ["*.example.org", "::1"], "deny": ["bad.example.org"]},
                "http_rules": [{"host": "example.org", "methods": ["POST"], "path": "/v1/*"}],
                "credentials": [
                    {"host": "example.org", "header": "X-Key", "prefix": "Bearer ", "env": "KEY"},
                    {"host": "example.net", "file": "~/key"},
                ],
            },
            "sockets": {"unix_sockets": ["/run/a.sock"]},
            "allow_local_binding": True,
        },
        "publish_ports": [3838],
        "devices": ["gpu"],
        "hide_secrets": True,
        "limits": {"memory": "2G", "processes": None, "cell_seconds": 0.5},
        "if_unavailable": "warn",
    },
    "resolver": {
        "sandbox": {"network": {"proxy": {"domains": {}}}, "tempdir": "managed"},
        "environment": {"A": "b"},
        "inherit_environment": False,
    },
    "output": {"max_bytes": 1000, "max_images": 0},
    "checkpoints": False,
    "recording": {"enabled": False, "keep_days": 1, "max_size": "5MB"},
    "server": {
        "max_sessions": 2,
        "max_sessions_per_token": 1,
        "idle_minutes": 0.5,
        "workspaces": "per_token",
        "allowed_origins": ["https://example.org"],
        "allowed_hosts": ["example.org"],
    },
    "custom_tools": {
        "f": {"python": "a.b:f", "input_schema": {"default": None, "enum": [1.5, [True], {}]}},
        "g": {"description": "g", "command": ["cat", "-"], "sandbox": {"network": "enabled"}},
    },
    "placements": {"z": {"launcher": ["srun", "--mem=8G"], "command": "/opt/sandcell"}, "a": {}},
}

SHORT_FORMS = {
    "python": {"version": "3.12"},
    "r": "/opt/R",
    "sandbox": {"profile": {"inherit_codex": {}}, "network": {"proxy": {"mode": "limited"}}},
}


def test_with_nothing_set_it_prints_an_empty_mapping(machine):
    done = machine.cli("config", "resolve")
    assert (done.stdout, done.stderr) == ("{}\n", "")


def test_the_full_form_shows_the_built_in_values(machine, snapshot):
    snapshot("defaults.yaml", machine.cli("config", "resolve", "--full").stdout)


def test_values_that_equal_the_built_in_ones_are_left_out(machine):
    machine.file(CONFIG, machine.cli("config", "resolve", "--full").stdout)
    assert resolved(machine, "--prune") == {}
    assert machine.cli("sandbox", "--config-file", CONFIG, "--", "true").returncode == 0


def test_an_empty_network_mapping_still_means_the_proxy(machine):
    flags = ["-c", "sandbox.network.proxy.mode=full"]
    assert resolved(machine, *flags) == {"sandbox": {"network": {}}}
    assert resolved(machine, *flags, "--full")["sandbox"]["network"]["allow_local_binding"] is False


@pytest.mark.parametrize("settings", [EVERYTHING, SHORT_FORMS])
def test_every_setting_comes_out_as_it_went_in(machine, settings):
    machine.file(CONFIG, json.dumps(settings))
    assert resolved(machine) == settings


@pytest.mark.parametrize("form", ["yaml", "json"])
@pytest.mark.parametrize("mode", ["--prune", "--full"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("everything.json", json.dumps(EVERYTHING)),
        ("short.json", json.dumps(SHORT_FORMS)),
        ("s.toml", '[sandbox]\nallowed_write_paths = ["/a"]\nnetwork_policy = "limited"'),
    ],
    ids=["everything", "short", "toml"],
)
def test_the_output_loads_again_as_the_same_settings(machine, name, text, mode, form):
    flags = ["--config-file", machine.file(name, text), "--writable-root", "my output"]
    output = machine.cli("config", "resolve", mode, "--format", form, *flags).stdout
    again = machine.file(f"again.{form}", output)
    assert resolved(machine, "--full", "--config-file", again) == resolved(
        machine, "--full", *flags
    )


def test_placements_keep_their_order_since_the_first_is_the_default(machine):
    machine.file(CONFIG, json.dumps(EVERYTHING))
    assert list(resolved(machine, "--full")["placements"]) == ["z", "a"]


def test_the_schema_accepts_what_loads_and_rejects_mistakes(machine):
    schema = json.loads(machine.cli("config", "schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    lone_path = {"sandbox": {"filesystem": {"deny": "x"}}}
    for good in (EVERYTHING, SHORT_FORMS, lone_path, resolved(machine, "--full")):
        validator.validate(good)
    for bad in ({"sandbx": {}}, {"sandbox": {"profile": "nope"}}, {"output": {"max_images": -1}}):
        assert not validator.is_valid(bad)


def test_the_reference_page_is_current(machine):
    page = REPOSITORY / "docs/settings.md"
    text = machine.cli("config", "reference").stdout
    if os.environ.get("SANDCELL_UPDATE_SNAPSHOTS") == "1":
        page.write_text(text, encoding="utf-8")
    assert text == page.read_text(encoding="utf-8"), "run again with SANDCELL_UPDATE_SNAPSHOTS=1"
