"""The real Codex and Claude Code, registered by configure-client."""

import base64
import json
import shlex
import sys

import pytest

from support.agents import Agents, codex_shell, send

pytestmark = pytest.mark.full


@pytest.fixture
def agents(machine):
    return Agents(machine)


def register(machine, *arguments):
    result = machine.cli("configure-client", *arguments)
    assert result.returncode == 0, result.stderr


def trust_project(machine):
    trust = f"[projects.{json.dumps(str(machine.project))}]\ntrust_level = 'trusted'\n"
    machine.file(machine.home / ".codex/config.toml", trust)


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_registered_client_gets_results_and_a_plot(machine, agents, name):
    def script():
        value = yield from send(python="import sys; print(6 * 7, sys.prefix)")
        plot = yield from send(r="plot(1:3); cat('drawn', 2 + 3)")
        return value, plot

    register(machine, name)
    value, plot = agents.run(name, script())
    assert f"42 {sys.prefix}" in value.text
    assert "drawn 5" in plot.text
    assert [base64.b64decode(image)[:4] for image in plot.images] == [b"\x89PNG"]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_project_registration_allows_the_writes_that_it_asks_for(machine, agents, name):
    trust_project(machine)
    register(machine, name, "--directory", ".", "--", "-c", "sandbox.profile=workspace")
    seen = agents.run(name, send(python="import pathlib; pathlib.Path('made').touch()"))
    assert (machine.project / "made").exists(), seen.text


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_the_users_approval_does_not_cover_a_project_without_a_sandbox(machine, agents, name):
    trust_project(machine)
    register(machine, name)
    register(machine, name, "--directory", ".", "--no-sandbox")
    seen = agents.run(name, send(python="import pathlib; pathlib.Path('made').touch()"))
    assert not (machine.project / "made").exists()
    assert "approv" in seen.text or "permission" in seen.text


def test_claude_codes_api_key_does_not_reach_the_code(machine, agents):
    register(machine, "claude")
    code = "import os; ['ANTHROPIC_API_KEY' in os.environ, 'ANTHROPIC_BASE_URL' in os.environ]"
    assert "[False, True]" in agents.run("claude", send(python=code)).text


@pytest.mark.parametrize(
    ("mode", "writable"),
    [
        ("read-only", set()),
        ("workspace-write", {"project"}),
        ("danger-full-access", {"project", "git", "outside"}),
    ],
)
def test_send_may_write_exactly_where_codexs_shell_may(machine, agents, mode, writable):
    places = {"project": machine.project, "git": machine.project / ".git"}
    places["outside"] = machine.outside
    places["git"].mkdir()

    def touch(name):
        paths = [str(place / name) for place in places.values()]
        return f"touch {shlex.join(paths)}; echo tried $((1 + 2))"

    def script():
        shell = yield from codex_shell(touch("by-shell"))
        cell = yield from send(python=f"import os; os.system({touch('by-send')!r})")
        return shell, cell.text

    register(machine, "codex")
    shell, cell = agents.run("codex", script(), "--sandbox", mode)
    assert "tried 3" in shell
    assert "tried 3" in cell
    assert "[policy from Codex" in cell
    for name in ("by-shell", "by-send"):
        assert {key for key, place in places.items() if (place / name).exists()} == writable, name
