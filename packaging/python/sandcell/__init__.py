"""Run R, Python and SQL cells, and your own functions, in sandcell's sandbox."""

from importlib import metadata

from ._arguments import Requirements
from ._capabilities import Capabilities
from ._connection import ServerError
from ._console import AsyncConsole, Console
from ._results import Image, Result, Text, Tool
from ._sandbox import McpSandbox

__all__ = [
    "AsyncConsole",
    "Capabilities",
    "Console",
    "Image",
    "McpSandbox",
    "Requirements",
    "Result",
    "ServerError",
    "Text",
    "Tool",
]

try:
    __version__ = metadata.version("sandcell")
except metadata.PackageNotFoundError:  # Imported from a checkout.
    __version__ = "0+unknown"
