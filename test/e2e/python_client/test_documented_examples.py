"""Runs the code in docs/python-client.md."""

import base64
import json
import os
import re
import runpy

import pytest

from support import REPOSITORY
from support.scripted_model import Call, ScriptedModel
from support.web import Origin

PAGE = (REPOSITORY / "docs/python-client.md").read_text(encoding="utf-8")
FIRST, ASYNC, TOOLS, OPENAI, ANTHROPIC = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def run(machine, example):
    runpy.run_path(str(machine.file("example.py", example)), run_name="__main__")


def openai_response(model, request):
    _, made, completed = model.openai_events(request)
    return {**completed["response"], "output": [made["item"]]}


def anthropic_message(model, request):
    start, opened, filled, _, ended, _ = model.anthropic_events(request)
    delta = filled["delta"]
    rest = (
        {"text": delta["text"]} if "text" in delta else {"input": json.loads(delta["partial_json"])}
    )
    block = opened["content_block"] | rest
    return {**start["message"], **ended["delta"], "content": [block]}


@pytest.mark.parametrize(
    ("example", "printed"),
    [(FIRST, "-5.34"), (ASYNC, "1048576"), (TOOLS, "hi")],
    ids=["console", "async", "tools"],
)
def test_an_example_runs(machine, capsys, example, printed):
    run(machine, example)
    assert printed in capsys.readouterr().out.split()


@pytest.mark.parametrize(
    ("vendor", "example", "reply"),
    [("OPENAI", OPENAI, openai_response), ("ANTHROPIC", ANTHROPIC, anthropic_message)],
    ids=["openai", "anthropic"],
)
def test_a_tool_loop_hands_the_model_text_plots_and_errors(machine, capsys, vendor, example, reply):
    def script():
        mistake = yield Call("send", {"code": "1"})
        cell = {"r": "plot(mpg ~ wt, mtcars); nrow(mtcars)", "timeout_ms": 200_000}
        return mistake, (yield Call("send", cell))

    model = ScriptedModel(script())
    api = machine.enter_context(Origin())
    api.fallback = lambda http: http.answer(
        json.dumps(reply(model, json.loads(http.body))).encode(), Content_Type="application/json"
    )
    os.environ |= {f"{vendor}_BASE_URL": api.url, f"{vendor}_API_KEY": "fake", "MODEL": "scripted"}
    run(machine, example)

    mistake, seen = model.value
    assert model.offered == {"send"}
    assert '"code"' in mistake.text
    assert "[1] 32" in seen.text
    assert [base64.b64decode(image)[:4] for image in seen.images] == [b"\x89PNG"]
    assert capsys.readouterr().out == "done\n"
