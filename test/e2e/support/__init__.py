"""What the end-to-end tests share."""

from .client import Client, Json, StdioClient
from .endpoint import TOKEN, TRANSPORTS, Endpoint
from .fetching import Response
from .http_clients import MODERN, HttpClient, SseClient, StatelessClient
from .machine import BINARY, REPOSITORY, Machine
from .reply import Reply
from .waiting import WAIT_SECONDS, until

__all__ = [
    "BINARY",
    "MODERN",
    "REPOSITORY",
    "WAIT_SECONDS",
    "Client",
    "Json",
    "Machine",
    "Reply",
    "StdioClient",
    "TOKEN",
    "TRANSPORTS",
    "Endpoint",
    "Response",
    "HttpClient",
    "SseClient",
    "StatelessClient",
    "until",
]
