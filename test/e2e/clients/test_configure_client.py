"""What configure-client registers, where, and what it refuses."""

import json
import re
import shlex
import stat
import tomllib

import pytest

BOTH = pytest.mark.parametrize("name", ["claude", "codex"])
USER_FILE = {"claude": ".claude.json", "codex": ".codex/config.toml"}
PROJECT_FILE = {"claude": ".mcp.json", "codex": ".codex/config.toml"}


def configure(machine, *arguments):
    result = machine.cli("configure-client", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def entry_in(path):
    if path.suffix == ".toml":
        return tomllib.loads(path.read_text())["mcp_servers"]["sandcell"]
    return json.loads(path.read_text())["mcpServers"]["sandcell"]


def files(machine):
    found = (path for path in machine.root.rglob("*") if path.is_file() and path != machine.log)
    return {str(path.relative_to(machine.root)): path.read_text() for path in found}


def is_approved(machine):
    allowed = re.compile(r'"approve"|"allow": \[[^]]*__send')
    return any(map(allowed.search, files(machine).values()))


@BOTH
def test_the_command_says_what_it_changed_and_what_code_may_touch(machine, snapshot, name):
    text = configure(machine, name)
    text = text.replace(str(machine.binary.resolve()), "BINARY").replace(str(machine.root), "")
    snapshot(f"{name}.txt", text)


@BOTH
def test_the_registered_command_serves(machine, name):
    configure(machine, name)
    path = machine.home / USER_FILE[name]
    entry = entry_in(path)
    assert entry["command"] == str(machine.binary.resolve())
    assert entry["args"][0] == "serve"
    assert "42" in machine.serve(*entry["args"][1:]).send(python="6 * 7").text
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@BOTH
def test_a_second_run_touches_no_file(machine, name):
    configure(machine, name)
    path = machine.home / USER_FILE[name]
    before = files(machine), path.stat().st_ino
    assert "Changed" not in configure(machine, name)
    assert (files(machine), path.stat().st_ino) == before


@BOTH
@pytest.mark.parametrize("option", ["--dry-run", "--remove"])
def test_a_dry_run_or_a_needless_removal_writes_nothing(machine, name, option):
    assert USER_FILE[name] in configure(machine, name, option)
    assert list(machine.home.iterdir()) == []


@BOTH
def test_the_printed_command_allows_project_writes_and_keeps_the_other_choices(machine, name):
    choice = ["-c", "tool.description=it's mine"]
    text = configure(machine, name, "--directory", ".", "--no-approve", "--", *choice)
    (command,) = [line for line in text.splitlines() if "sandcell configure-client" in line]
    assert "the working directory" in configure(machine, *shlex.split(command)[2:])
    arguments = entry_in(machine.project / PROJECT_FILE[name])["args"]
    assert arguments[-4:] == [*choice, "-c", "sandbox.profile=workspace"]
    assert not is_approved(machine)
    assert list(machine.home.iterdir()) == []


@BOTH
@pytest.mark.parametrize("how", [["--no-approve"], ["--no-sandbox"], ["--", "--no-sandbox"]])
def test_approval_is_withdrawn_on_request_or_without_a_sandbox(machine, name, how):
    configure(machine, name)
    assert is_approved(machine)
    configure(machine, name, *how)
    assert not is_approved(machine)


def test_options_before_the_dashes_are_passed_on(machine):
    options = ["--default-config", "output.max_images=1", "-c", "languages=[r, python]"]
    options += ["--writable-root", str(machine.outside), "--no-global-config", "--no-sandbox"]
    configure(machine, "claude", *options, "--", "-c", "output.max_images=2")
    arguments = entry_in(machine.home / ".claude.json")["args"]
    assert arguments[4:] == [*options, "-c", "output.max_images=2"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "-c", "sandbox.profile=nope"], "nope"),
        (["-c", "sandbox.profil=workspace"], "profile"),
        (["--", "--bogus"], "--bogus"),
        (["--", "--help"], "options for `sandcell serve`"),
        (["--", "doctor"], "options for `sandcell serve`"),
        (["--config-file", "relative.yaml"], "absolute path"),
        (["--directory", "absent"], "not a directory"),
        (["--remove", "--no-sandbox"], "takes no options"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(machine, arguments, cause):
    result = machine.cli("configure-client", "claude", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert files(machine) == {}


def test_the_clients_own_variables_say_where_their_files_are(machine):
    machine.env["CODEX_HOME"] = str(machine.outside / "x")
    machine.env["CLAUDE_CONFIG_DIR"] = str(machine.outside / "c")
    configure(machine, "codex")
    configure(machine, "claude")
    expected = {"outside/x/config.toml", "outside/c/.claude.json", "outside/c/settings.json"}
    assert set(files(machine)) == expected


@BOTH
def test_a_users_link_and_mode_are_kept(machine, name):
    target = machine.file(machine.outside / USER_FILE[name], "")
    target.chmod(0o640)
    link = machine.home / USER_FILE[name]
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(target)
    configure(machine, name)
    assert link.is_symlink()
    assert entry_in(target)["args"][0] == "serve"
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("name", "link", "target"),
    [
        ("claude", ".mcp.json", "absent.json"),
        ("claude", ".claude", "."),
        ("codex", ".codex", "."),
    ],
)
def test_a_projects_link_is_followed_only_within_the_project(machine, name, link, target):
    (machine.project / link).symlink_to(machine.outside / target)
    result = machine.cli("configure-client", name, "--directory", ".")
    assert result.returncode == 2
    assert "leads out of the project" in result.stderr
    assert files(machine) == {}

    (machine.project / link).unlink()
    (machine.project / "shared").mkdir()
    (machine.project / link).symlink_to(f"shared/{target}")
    configure(machine, name, "--directory", ".")
    assert list((machine.project / "shared").iterdir())
