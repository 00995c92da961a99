"""Plays an agent's part: analyses one table in R, Python and SQL through sandcell, over MCP."""

import argparse
import asyncio
import base64
import os
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ImageContent, TextContent


@dataclass(frozen=True)
class Step:
    title: str
    language: str
    code: str
    expected: str  # The demo fails unless the result holds this text.
    plot: str | None = None


STEPS = [
    Step(
        "Fit a model to New York's air quality in 1973",
        "r",
        """
        fit <- lm(log(Ozone) ~ Temp + Wind + Solar.R, data = airquality)
        round(coef(summary(fit)), 4)
        """,
        expected="Solar.R",
    ),
    Step(
        "The model is still there in the next call",
        "r",
        """
        plot(exp(fitted(fit)), exp(fit$model[[1]]), log = "xy", pch = 19, col = "steelblue",
             xlab = "Fitted (ppb)", ylab = "Measured (ppb)", main = "Ozone in New York, 1973")
        abline(0, 1, lty = 2)
        air <- airquality
        summary(fit)$r.squared
        """,
        expected="0.66",
        plot="ozone-model.png",
    ),
    Step(
        "Take R's table into pandas",
        "python",
        """
        air = r.air
        air.dropna().plot.scatter("Temp", "Ozone", c="Wind", title="Ozone peaks on hot, still days")
        air.groupby("Month")[["Ozone", "Temp", "Wind"]].mean().round(1)
        """,
        expected="59.1",
        plot="ozone-weather.png",
    ),
    Step(
        "Query the same table in SQL",
        "sql",
        """
        SELECT Month, count(Ozone) AS measured, max(Ozone) AS worst
        FROM air GROUP BY Month ORDER BY worst DESC
        """,
        expected="168",
    ),
    Step(
        "A write outside the project is refused",
        "python",
        'open("../outside.txt", "w")',
        expected="Read-only file system",
    ),
]


class DemoError(Exception):
    pass


def show(prefix: str, text: str) -> None:
    for line in text.splitlines():
        print(f"   {prefix}{line}".rstrip(), flush=True)


def show_result(step: Step, result: CallToolResult, plots: Path) -> None:
    for part in result.content:
        if isinstance(part, TextContent):
            show("", part.text)
        elif isinstance(part, ImageContent) and step.plot:
            (plots / step.plot).write_bytes(base64.b64decode(part.data))
            show("", f"(plot saved as {plots / step.plot})")


def check_result(step: Step, result: CallToolResult) -> None:
    text = "".join(part.text for part in result.content if isinstance(part, TextContent))
    images = sum(isinstance(part, ImageContent) for part in result.content)
    if result.is_error or step.expected not in text:
        raise DemoError(f"expected {step.expected!r} in the result above")
    if images != int(step.plot is not None):
        raise DemoError(f"the result above came with {images} plots")


def server_for(sandcell: Path, project: Path) -> StdioServerParameters:
    return StdioServerParameters(
        command=str(sandcell.resolve()),
        args=["serve", "--writable-root", "."],
        cwd=project,
        # This script's own environment has pandas and duckdb, so the session uses it too.
        env={"VIRTUAL_ENV": sys.prefix, "LANG": os.environ.get("LANG", "C.UTF-8")},
    )


async def run_steps(server: StdioServerParameters, plots: Path) -> None:
    print("$ sandcell", *server.args)
    async with Client(server) as client:
        for number, step in enumerate(STEPS, start=1):
            code = textwrap.dedent(step.code).strip()
            print(f"\n{number}. {step.title}\n")
            show(f"{step.language}> ", code)
            result = await client.call_tool("send", {step.language: code, "timeout_ms": 300_000})
            show_result(step, result, plots)
            check_result(step, result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sandcell", type=Path, help="the binary to run")
    parser.add_argument("plots", type=Path, help="the directory for the plots")
    arguments = parser.parse_args()
    arguments.plots.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory(prefix="sandcell-demo-") as scratch:
        project = Path(scratch, "project")
        project.mkdir()
        asyncio.run(run_steps(server_for(arguments.sandcell, project), arguments.plots))
        if Path(scratch, "outside.txt").exists():
            raise DemoError("the write outside the project reached the host")
    print(f"\nNothing was written outside the project. Both plots are in {arguments.plots}.")


if __name__ == "__main__":
    main()
