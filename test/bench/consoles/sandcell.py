"""sandcell with its defaults: the sandbox, recording and checkpoints are all on."""

from .. import host
from .mcp import McpConsole


class Sandcell(McpConsole):
    def __init__(self, language: str, *flags: str) -> None:
        super().__init__([host.SANDCELL, "serve", *flags], "send", language)

    def undo(self) -> None:
        result = self.request("tools/call", name="send", arguments={"control": "undo"})
        if "[restored" not in str(result["content"]):
            raise RuntimeError(f"expected a checkpoint, got {result['content']}")
