"""A model that follows a script, behind the HTTP APIs that Codex and Claude Code speak."""

import json
import socket
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .client import Json


@dataclass
class Call:
    tool: str
    arguments: Json
    namespace: str | None = None


@dataclass
class Seen:
    """A tool's result, as the model got it."""

    text: str
    images: list[str]  # In base64.


# Yields one call a turn, and is sent its result.
Script = Generator[Call, Seen, Any]


def _seen(content: str | list[Json]) -> Seen:
    if isinstance(content, str):
        return Seen(content, [])
    images = [part["source"]["data"] for part in content if part["type"] == "image"]
    images += [part["image_url"].split(",")[1] for part in content if "image_url" in part]
    return Seen("\n".join(part["text"] for part in content if "text" in part), images)


class ScriptedModel:
    def __init__(self, script: Script) -> None:
        self.finished = False
        self.value: Any = None  # What the script returned.
        self.offered: set[str] = set()  # The names of the tools, or their namespaces, at the start.
        self._script = script
        self._calls: list[Call | None] = []

    def _turn(self, request: Json, results: list[Any]) -> Call | None:
        """A request that the client repeats gets the same answer."""
        if not results:
            self.offered = {tool.get("name") for tool in request["tools"]}
        if len(results) == len(self._calls):
            try:
                self._calls.append(self._script.send(_seen(results[-1]) if results else None))
            except StopIteration as end:
                self._calls.append(None)
                self.finished, self.value = True, end.value
        return self._calls[len(results)]

    def openai_events(self, request: Json) -> Iterator[Json]:
        results = [i["output"] for i in request["input"] if i.get("type") == "function_call_output"]
        text = [{"type": "output_text", "text": "done"}]
        item: Json = {"type": "message", "role": "assistant", "content": text}
        if call := self._turn(request, results):
            item = {
                "type": "function_call",
                "call_id": f"call_{len(results)}",
                "namespace": call.namespace,
                "name": call.tool,
                "arguments": json.dumps(call.arguments),
            }
        response = {"id": f"response_{len(results)}"}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": response}

    def anthropic_events(self, request: Json) -> Iterator[Json]:
        lists = [m["content"] for m in request["messages"] if isinstance(m["content"], list)]
        results = [b["content"] for blocks in lists for b in blocks if b["type"] == "tool_result"]
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
        # Side requests, such as for a title, have no tools.
        if call := self._turn(request, results) if request.get("tools") else None:
            name = f"{call.namespace}__{call.tool}" if call.namespace else call.tool
            block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(results)}", "type": "message", "role": "assistant"}
        message |= {"model": request["model"], "content": [], "usage": usage}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        yield {"type": "message_start", "message": message}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}


@contextmanager
def serving(model: ScriptedModel, listener: socket.socket) -> Iterator[str]:
    """Answer on an unbound socket, and give the base URL."""
    routes: dict[str, Callable[[Json], Iterator[Json]]] = {
        "/v1/responses": model.openai_events,
        "/v1/messages": model.anthropic_events,
    }

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            events = routes.get(self.path.split("?")[0])
            if events is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events(json.loads(body)):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.shutdown()
