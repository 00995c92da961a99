"""The far side enforces the gateway's policy, though it has another home and environment."""

import shutil
from pathlib import Path

import pytest

from support import TOKEN, codex, journals, until
from support.launchers import Launcher
from support.settings import CONFIG
from support.tokens import ONE, listen_for_two
from support.web import Origin, proxied


@pytest.fixture
def far(machine):
    home = machine.root / "far home"
    machine.file(home / CONFIG, "sandbox: {filesystem: {read_write: [/var/tmp]}}")
    kept = '"PATH=$PATH" "VIRTUAL_ENV=$VIRTUAL_ENV" LANG=C.UTF-8'
    first = f'env > {machine.outside}/environment\nset -- env -i {kept} "HOME={home}" "$@"'
    return Launcher(machine, first)


def test_grants_and_denials_travel_and_the_far_files_of_settings_are_not_read(machine, far):
    granted = machine.file(machine.home / "granted/file")
    root = machine.file(machine.root / "a 'root', #1/file")
    denied = [machine.file(home / "denied") for home in (machine.home, machine.root / "far home")]
    machine.file(CONFIG, "sandbox: {profile: workspace}")
    files = {"read_write": ["~/granted"], "deny": ["~/denied"]}
    client = machine.serve(
        "--no-project-config",
        "--writable-root",
        root.parent,
        placements=far.placements,
        sandbox={"filesystem": files},
        environment={"GREETING": "a: $b\n"},
    )
    assert client.can_write(granted)
    assert client.can_write(root)
    assert not client.can_write("new")
    assert not client.can_write(machine.outside / "new")
    assert not any(client.can_read(path) for path in denied)
    client.python("os.environ['GREETING']").has(repr("a: $b\n"))


def test_a_refusal_names_the_file_and_line_of_its_rule(machine, far):
    machine.file("hidden")
    machine.file(CONFIG, "sandbox:\n  filesystem:\n    deny: [hidden]\n")
    client = machine.serve(placements=far.placements)
    client.python("open('hidden')").has("sandbox.filesystem.deny (", "config.yaml:3)")


def test_the_secrets_and_recordings_of_the_gateway_stay_hidden(machine, far):
    key, wanted, plain = (machine.file(machine.home / name) for name in (".ssh/id", ".netrc", "a"))
    sandbox = {"hide_secrets": True, "filesystem": {"read_only": ["~/.netrc"]}}
    client = machine.serve(placements=far.placements, sandbox=sandbox)
    assert client.can_read(plain)
    assert client.can_read(wanted)
    assert not client.can_read(key)
    (journal,) = journals.journals(machine)
    assert not client.can_read(journal)
    later = machine.file(machine.home / ".pgpass")
    until(lambda: not client.can_read(later), "a new secret file to be hidden")


def test_the_packages_of_the_gateway_stay_read_only_within_a_grant(machine, far):
    cache = machine.home / "cache"
    package, plain = machine.file(cache / "user/packages/module.py"), machine.file(cache / "plain")
    client = machine.serve("--writable-root", cache, placements=far.placements, cache="~/cache")
    assert client.can_write(plain)
    assert not client.can_write(package)


def test_credentials_reach_the_proxy_and_no_command_line_or_environment(machine, far):
    origin = machine.enter_context(Origin())
    machine.env["SERVICE"] = "fake-secret-one"
    file = machine.file(machine.home / "key", "fake-secret-two\n")
    credentials = [
        {"host": "127.0.0.1", "header": "X-One", "prefix": "Key ", "env": "SERVICE"},
        {"host": "127.0.0.1", "header": "X-Two", "file": "~/key"},
    ]
    client = machine.serve(placements=far.placements, sandbox=proxied(credentials=credentials))
    assert client.can(f"urllib.request.urlopen({origin.url!r})")
    (request,) = origin.seen
    assert request.headers["X-One"] == "Key fake-secret-one"
    assert request.headers["X-Two"] == "fake-secret-two"

    unlisted = machine.enter_context(Origin("127.0.0.2"))
    assert not client.can(f"urllib.request.urlopen({unlisted.url!r})")
    assert not client.can_read(file)
    client.python("dict(os.environ)").has("PATH").lacks("fake-secret")
    job = Path(f"/proc/{far.job()}")
    for path in (job / "cmdline", machine.outside / "environment", machine.log):
        assert b"fake-secret" not in path.read_bytes()


def test_the_toml_form_travels_with_its_defaults(machine, far):
    shown, hidden = (machine.file(machine.outside / name) for name in ("shown", "hidden"))
    file = machine.file("sandbox.toml", f'[sandbox]\nallowed_read_paths = ["{shown}"]')
    client = machine.serve("--config-file", file, placements=far.placements)
    assert client.can_read(shown)
    assert not client.can_read(hidden)
    client.python("os.getcwd()").ok().lacks("my project")


def test_the_permissions_of_codex_travel(machine, far):
    hidden = machine.file("hidden")
    granted = machine.file(machine.root / "granted/file")
    entries = codex.entry(granted.parent, "write"), codex.entry(hidden, "none")
    meta = codex.managed(machine.project, *entries)
    client = machine.serve(placements=far.placements, sandbox={"profile": "inherit_codex"})
    client.python("1", meta=meta).has("[policy from Codex")
    assert client.can_write(granted, meta=meta)
    assert not client.can_read(hidden, meta=meta)


def test_a_shared_gateway_keeps_its_defaults_and_each_token_to_its_own_workspace(machine, far):
    other = machine.file("two/data")
    machine.env["SANDCELL_TOKEN"] = TOKEN
    endpoint = listen_for_two(
        machine,
        placements=far.placements,
        server={"workspaces": "per_token"},
        sandbox={"profile": "workspace"},
    )
    client = endpoint.client(token=ONE)
    assert client.can_write("mine")
    assert (machine.project / "one/mine").exists()
    assert not client.can_read(other)
    assert not client.can_read(machine.outside / "tokens")
    assert not client.can_read(machine.file(machine.home / "notes"))
    assert TOKEN not in (machine.outside / "environment").read_text()


def test_the_sandbox_is_off_there_only_if_it_is_off_here(machine, far):
    assert machine.serve("--no-sandbox", placements=far.placements).can_write("new")


def test_a_far_side_that_cannot_sandbox_runs_code_only_if_that_is_allowed(machine):
    broken = machine.outside / "bin"
    broken.mkdir()
    (broken / "bwrap").symlink_to(shutil.which("false"))
    far = Launcher(machine, f"PATH={broken}:$PATH")
    machine.serve(placements=far.placements).python("6 * 7").fails().lacks("42")
    lenient = machine.serve(placements=far.placements, sandbox={"if_unavailable": "warn"})
    lenient.python("6 * 7").has("[sandbox is off", "42")
