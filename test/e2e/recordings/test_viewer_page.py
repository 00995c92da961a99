"""The viewer's page in a real browser."""

import pytest

from support import until
from support.browser import chromium, open_page
from support.viewer import Journal, Viewer, cell, output

pytestmark = pytest.mark.full


@pytest.fixture
def page(machine):
    with open_page(chromium(), machine.env) as opened:
        errors = []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        assert errors == []


def text_of(page, selector: str) -> str:
    """Waits for the one match."""
    return page.locator(selector).text_content()


def test_a_session_and_its_cells_appear_without_a_reload(machine, page):
    requests = []
    page.on("request", lambda request: requests.append(request))
    viewer = Viewer(machine)
    page.goto(viewer.url)
    page.get_by_text("Nothing recorded yet").wait_for()

    client = machine.serve()
    client.r("if (TRUE) plot(1:3)", note="## A **first** look").ok()
    page.locator("[data-status=succeeded]").wait_for()
    assert text_of(page, ".note h3 strong") == "first"
    assert text_of(page, ".keyword") == "if"
    assert "No network" in text_of(page, ".policy")
    until(lambda: page.locator("figure img").evaluate("image => image.naturalWidth"), "the plot")

    client.begin(python="open(input(), 'w')")
    page.locator("[data-status=running] .output", has_text="begun").wait_for()
    client.send(stdin="out.csv\n")
    assert "Read-only file system" in text_of(page, "[data-status=failed] .error")
    assert "out.csv was refused" in text_of(page, ".refusal")
    page.keyboard.press("r")
    page.locator(".refusal:focus").wait_for()

    client.r("x <- 1").ok()
    client.send()  # Takes the checkpoint.
    client.r("x <- 2").ok()
    client.send(control="undo").ok()
    assert text_of(page, ".rolled-back .code") == "x <- 2"
    assert text_of(page, ".transcript > .notice").startswith("restored: R")

    client.process.terminate()
    page.locator("h1 .badge", has_text="Ended").wait_for()
    assert sum(request.is_navigation_request() for request in requests) == 1
    assert all(request.url.startswith(viewer.origin + "/") for request in requests)
    assert not any(viewer.token in request.url.partition("#")[0] for request in requests)


def test_hostile_text_stays_text_wherever_it_is(machine, page):
    viewer = Viewer(machine)
    url = f"{viewer.origin}/bait"
    hostile = (
        f"</pre><script>alert(1)</script><img src={url} onerror=alert(1)>![a]({url})[b]({url})"
    )
    Journal(machine, "one", session=hostile, token=hostile, policy=hostile).add(
        {"kind": "note", "text": f"# {hostile}\n- {hostile}\n\n| {hostile} |\n|-|\n\n> {hostile}"},
        *(cell(1, hostile, language) for language in ("r", "python", "sql", hostile)),
        *({"kind": kind, "text": hostile} for kind in ("output", "notice", "refusal")),
        cell(2, "safe\u202eevil"),
        {"kind": "rollback", "cells": [2]},
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(viewer.url)

    assert text_of(page, ".rolled-back .code") == "safe‹U+202E›evil"
    assert page.locator(".code").all_text_contents()[:4] == [hostile] * 4
    for selector in ("h1 .session", ".policy span", ".note h2", ".note li", ".note th"):
        assert text_of(page, selector) == hostile
    for selector in ("blockquote", ".output", ".notice", ".refusal span"):
        assert text_of(page, selector) == hostile
    assert page.locator("#recording :is(script, img, a)").count() == 0
    assert url not in requests


def test_a_long_recording_is_shown_a_stretch_at_a_time_and_stays_once_pruned(machine, page):
    journal = Journal(machine, "long")
    ending = {"kind": "ending", "status": "succeeded", "duration_ms": 1}
    for number in range(1, 1100):
        journal.add(cell(number, "x"), ending)
    journal.add(output("the end"))
    page.goto(Viewer(machine).url)
    first = page.get_by_label("Cell 1", exact=True)

    assert text_of(page, ".output") == "the end"
    assert first.count() == 0
    page.get_by_text("Show earlier cells").click()
    first.wait_for()
    page.get_by_text("Show the latest").click()
    page.locator(".output").wait_for()

    journal.file.unlink()
    page.get_by_text("This recording has been removed").wait_for()
    assert text_of(page, ".output") == "the end"
