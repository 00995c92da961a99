"""The contenders, and how each is started."""

from collections.abc import Callable
from functools import partial

from .. import host
from . import bare
from .console import Console
from .jupyter import JupyterConsole
from .mcp import McpConsole
from .sandcell import Sandcell

__all__ = [
    "KERNELS",
    "LANGUAGES",
    "MCP_PEERS",
    "Console",
    "Sandcell",
    "Start",
    "bare",
    "contenders",
]

Start = Callable[[], Console]

LANGUAGES = {"python": "Python", "r": "R"}
KERNELS = {"python": "ipykernel", "r": "IRkernel"}
MCP_PEERS = ("mcp-console", "posit-mcp-repl")


def _kernel(language: str) -> Console:
    if language == "python":
        return JupyterConsole([host.PYTHON, "-m", "ipykernel_launcher", "-f"])
    return JupyterConsole(["R", "--no-echo", "-e", "IRkernel::main()", "--args"])


def _mcp_console(language: str) -> Console:
    # With these it uses the installed interpreters and has nothing to download.
    settings = [f"languages=[{language}]", f"python={host.PYTHON}", "r.resolution=disabled"]
    flags = [part for setting in settings for part in ("-c", setting)]
    return McpConsole([host.SCRIPTS / "mcp-console", "serve", *flags], "send", language)


def _mcp_repl(language: str) -> Console:
    flags = ["--interpreter", language, "--sandbox", "workspace-write"]
    command = [str(host.SCRIPTS / "mcp-repl"), *flags, "--oversized-output", "files"]
    return McpConsole(command, "repl", "input")


def contenders(language: str) -> dict[str, Start]:
    starts: dict[str, Callable[[str], Console]] = {
        "sandcell": Sandcell,
        KERNELS[language]: _kernel,
        "mcp-console": _mcp_console,
        "posit-mcp-repl": _mcp_repl,
    }
    return {name: partial(start, language) for name, start in starts.items()}
