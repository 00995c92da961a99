"""Runs a short analysis through sandcell, and takes the README's picture of `sandcell view`.

It needs Chromium and Playwright, which `./dev test --full` installs. The page uses the fonts Inter
and JetBrains Mono if they are there.
"""

import argparse
import asyncio
import shutil
import subprocess
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from playwright.async_api import async_playwright

CALLS = [
    {
        "note": "## What drives ozone?\n"
        "In New York in 1973, it rose with **temperature**. Darker points are days of low `Wind`.",
        "r": "options(console.plot.width_in = 10, console.plot.height_in = 2.4, "
        "console.plot.dpi = 130)\n"
        'par(mar = c(3.4, 3.6, 0.4, 0.4), mgp = c(2.3, 0.7, 0), bty = "l", las = 1)\n'
        "plot(Ozone ~ Temp, airquality, pch = 19, col = hcl.colors(21)[Wind])",
    },
    {"python": 'report = open("../report.md", "w")'},
]


async def photograph(url: str, picture: Path, dark: bool) -> None:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(
            viewport={"width": 1100, "height": 600},
            device_scale_factor=1.5,
            color_scheme="dark" if dark else "light",
        )
        await page.goto(url)
        await page.locator("[data-status=failed] .refusal").wait_for()
        height = await page.evaluate("document.body.scrollHeight")
        await page.set_viewport_size({"width": 1100, "height": height})
        await page.screenshot(path=picture)
        await browser.close()


async def analyse(sandcell: Path, home: Path, picture: Path, dark: bool) -> None:
    project = home / "air-quality"
    project.mkdir()
    env = {"HOME": str(home), "LANG": "C.UTF-8"}
    server = StdioServerParameters(
        command=str(sandcell), args=["serve", "--writable-root", "."], cwd=project, env=env
    )
    async with Client(server) as client:
        for arguments in CALLS:
            await client.call_tool("send", arguments)
        # The picture shows the scratch home as a shell would.
        for journal in home.rglob("*.jsonl"):
            journal.write_bytes(journal.read_bytes().replace(bytes(home), b"~"))
        with subprocess.Popen([sandcell, "view"], env=env, stdout=subprocess.PIPE) as viewer:
            assert viewer.stdout
            try:
                await photograph(viewer.stdout.readline().decode(), picture, dark)
            finally:
                viewer.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sandcell", type=Path, help="the binary to run")
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="sandcell-demo-") as home:
        sandcell = arguments.sandcell.resolve()
        asyncio.run(analyse(sandcell, Path(home).resolve(), arguments.picture, arguments.dark))


if __name__ == "__main__":
    main()
