"""A Jupyter kernel on bare sockets: the stock client's waits would be charged to the kernel."""

from collections.abc import Sequence
from typing import Any

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

from .. import host
from .console import Console

_POLL_MS = 5


class JupyterConsole(Console):
    def __init__(self, command: Sequence[str]) -> None:
        """`command` lacks its last argument, the connection file."""
        self._session = Session()
        path, ports = write_connection_file(
            str(host.scratch() / f"{self._session.session}.json"),
            ip="127.0.0.1",
            key=self._session.key,
        )
        super().__init__([*command, path])
        self._shell = self._open(zmq.DEALER, ports["shell_port"])
        self._output = self._open(zmq.SUB, ports["iopub_port"])
        self._output.subscribe(b"")

    def connect(self) -> None:
        # A subscriber misses what is sent before it joins, so ask until something arrives.
        while True:
            self._session.send(self._shell, "kernel_info_request", {})
            self._receive(self._shell)
            if self._output.poll(_POLL_MS):
                return

    def run(self, code: str) -> str:
        flags = {"silent": False, "store_history": True, "allow_stdin": False}
        request = self._session.send(self._shell, "execute_request", {"code": code, **flags})
        assert request
        parts: list[str] = []
        while True:
            message = self._receive(self._output)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            content = message["content"]
            if content.get("execution_state") == "idle":
                self._receive(self._shell)
                return "".join(parts)
            parts.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

    def _open(self, kind: int, port: int) -> zmq.Socket[bytes]:
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
        self.callback(socket.close, linger=0)
        socket.setsockopt(zmq.RECONNECT_IVL, _POLL_MS)
        socket.connect(f"tcp://127.0.0.1:{port}")
        return socket

    def _receive(self, socket: zmq.Socket[bytes]) -> dict[str, Any]:
        while not socket.poll(100):
            if self.process.poll() is not None:
                raise self.ended()
        _, message = self._session.recv(socket, mode=0)
        assert message
        return message
