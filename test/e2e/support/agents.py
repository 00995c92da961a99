"""Runs the real Codex and Claude Code against a scripted model, with no way out of the machine.

They use whatever is registered under the machine's HOME. To register a server by URL, start it
with `agents.network.enter` before its command.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .machine import Machine
from .network_namespace import NetworkNamespace
from .scripted_model import Call, Script, ScriptedModel, serving
from .tools import clients_directory, require
from .waiting import WAIT_SECONDS

NAMESPACE = "mcp__sandcell"
_WAIT_MS = WAIT_SECONDS * 1000


def send(**arguments: Any) -> Script:
    """A step of a script: run one cell to its end."""
    return (yield Call("send", {"timeout_ms": _WAIT_MS, **arguments}, NAMESPACE))


def codex_shell(command: str) -> Script:
    """A step of a script: run a command to its end in Codex's own shell, and give its output."""
    text = (yield Call("exec_command", {"cmd": command, "login": False})).text
    output = text
    while running := re.search(r"Process running with session ID (\d+)", text):
        text = (yield Call("write_stdin", {"session_id": int(running[1]), "chars": ""})).text
        output += text
    return output


def _codex_arguments(url: str) -> list[str]:
    provider = f'{{name="scripted", base_url="{url}/v1", wire_api="responses"}}'
    settings = [
        "model=scripted",
        "model_provider=scripted",
        f"model_providers.scripted={provider}",
        # Otherwise a server that takes over a second to start misses the first turn.
        f"mcp_optional_startup_grace_ms={_WAIT_MS}",
    ]
    return ["exec", "--skip-git-repo-check", *(f"--config={s}" for s in settings), "go"]


class Agents:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.network = machine.enter_context(NetworkNamespace())

    def run(self, client: str, script: Script, *options: str) -> Any:
        """Hold one conversation in the project, and give what the script returns."""
        program = require(clients_directory() / "node_modules/.bin" / client)

        def command(url: str) -> list[Any]:
            arguments = _codex_arguments(url) if client == "codex" else ["--print", "go"]
            return [program, *arguments, *options]

        return self.converse(command, script)

    def converse(self, command: Callable[[str], list[Any]], script: Script) -> Any:
        """The same, with the command that `command` makes from the model's URL."""
        model = ScriptedModel(script)
        with serving(model, self.network.socket()) as url:
            subprocess.run(
                [*self.network.enter, *command(url)],
                cwd=self.machine.project,
                env=self._environment(url),
                stdin=subprocess.DEVNULL,
                timeout=2 * WAIT_SECONDS,
                check=True,
            )
        assert model.finished, "the conversation ended before the script did"
        assert model.offered & {NAMESPACE, f"{NAMESPACE}__send"}, "`send` was not shown up front"
        return model.value

    def _environment(self, url: str) -> dict[str, str]:
        node = require(Path(shutil.which("node") or "node"))
        scratch = self.machine.root / "tmp"
        scratch.mkdir(exist_ok=True)
        return self.machine.env | {
            "PATH": self.machine.env["PATH"] + os.pathsep + str(node.parent),
            "TMPDIR": str(scratch),
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "fake",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "MCP_TIMEOUT": str(_WAIT_MS),
            "MCP_CONNECT_TIMEOUT_MS": str(_WAIT_MS),
            "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": str(_WAIT_MS),
        }
