"""A real browser uses a real Shiny app that runs in a sandbox with no network."""

import io
import shlex
from collections.abc import Iterator
from pathlib import Path

import pytest
from PIL import Image

from support import Machine, until
from support.browser import chromium, open_page
from support.network_namespace import NetworkNamespace

pytestmark = pytest.mark.full

# The server and the browser share a network of their own, so no other test can hold this port.
PORT = 3838
RED = (255, 0, 0)

APP = f"""
library(shiny)
ui <- fluidPage(
  sliderInput("share", "Share of the plot to fill", min = 0, max = 100, value = 25, step = 25),
  plotOutput("plot")
)
server <- function(input, output) {{
  output$plot <- renderPlot({{
    par(mar = rep(0, 4), xaxs = "i", yaxs = "i")
    plot.new()
    rect(0, 0, input$share / 100, 1, col = "red", border = NA)
    message("drew ", input$share)
  }})
}}
# Shiny announces its address before it listens, but launches the browser after.
runApp(shinyApp(ui, server), port = {PORT}, launch.browser = function(url) message("app is up"))
"""


@pytest.fixture
def network() -> Iterator[NetworkNamespace]:
    with NetworkNamespace() as namespace:
        yield namespace


def inside(network: NetworkNamespace, machine: Machine, program: str | Path) -> Path:
    """A script that runs the program in the network."""
    script = machine.root / Path(program).name
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*network.enter, str(program)])} "$@"\n')
    script.chmod(0o755)
    return script


@pytest.fixture
def page(network, machine):
    with open_page(inside(network, machine, chromium()), machine.env) as opened:
        yield opened


def filled_percent(page) -> int:
    """How much of the plot is red on the screen, to the nearest five per cent."""
    shown = Image.open(io.BytesIO(page.locator("#plot").screenshot())).convert("RGB")
    area = shown.width * shown.height
    counts = {colour: count for count, colour in shown.getcolors(area)}
    return 5 * round(20 * counts.get(RED, 0) / area)


def drag_slider(page, fraction: float) -> None:
    track = page.locator(".irs-line").bounding_box()
    page.locator(".irs-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=5)
    page.mouse.up()


def test_moving_a_slider_in_the_browser_redraws_the_plot_of_an_app_with_no_network(
    network, machine, page
):
    machine.binary = inside(network, machine, machine.binary)
    client = machine.serve(sandbox={"publish_ports": [PORT]})
    with network.socket() as neighbour:
        neighbour.bind(("127.0.0.1", 0))
        neighbour.listen()
        assert not client.can(f"socket.create_connection({neighbour.getsockname()})")
    client.begin("app is up", r=APP)

    page.goto(f"http://127.0.0.1:{PORT}/")
    until(lambda: filled_percent(page) == 25, "the first plot")
    drag_slider(page, 0.75)
    until(lambda: filled_percent(page) == 75, "the plot to follow the slider")
    client.poll_until("drew 75")
