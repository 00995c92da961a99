"""`sandcell view`, and journals written by hand for it."""

import json
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from .client import Json
from .fetching import Connections, Headers, Response
from .machine import Machine

TIME = "2025-03-01T14:05:09.250Z"


class Viewer:
    def __init__(self, machine: Machine, *args: str) -> None:
        with machine.log.open("ab") as log:
            self.process = subprocess.Popen(
                [machine.binary, "view", *args], env=machine.env, stdout=subprocess.PIPE, stderr=log
            )
        machine.enter_context(self.process)
        machine.callback(self.process.terminate)
        assert self.process.stdout
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, f"the viewer ended: {machine.log_text()}"
        self.address = urlsplit(self.url)
        self.origin = f"http://{self.address.netloc}"
        self.token = parse_qs(self.address.fragment)["token"][0]
        self._connections = Connections()
        machine.callback(self._connections.close)

    def get(self, path: str, headers: Headers | None = None, method: str = "GET") -> Response:
        sent = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return self._connections.start(self.origin + path, None, sent, method).receive()


class Journal:
    def __init__(self, machine: Machine, name: str, **header: object) -> None:
        self.file: Path = machine.home / f".local/state/sandcell/recordings/{name}.jsonl"
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        usual = {"version": 1, "time": TIME, "directory": "/project", "session": "", "token": ""}
        self.add({"kind": "header", **usual, "policy": "Sandboxed.", **header})

    def add(self, *entries: Json) -> None:
        self.write("".join(json.dumps(entry) + "\n" for entry in entries))

    def write(self, text: str) -> None:
        with self.file.open("a") as file:
            file.write(text)


def cell(number: int, code: str, language: str = "python") -> Json:
    return {"kind": "cell", "number": number, "time": TIME, "language": language, "code": code}


def output(text: str) -> Json:
    return {"kind": "output", "text": text}
