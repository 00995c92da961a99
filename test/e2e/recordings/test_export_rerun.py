"""Exports, run again by the programs that they are made for."""

import base64
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from PIL import Image

from support import WAIT_SECONDS
from support.exports import cell, export, note, record

PLOT = "import matplotlib.pyplot as plt\nplt.bar(['a', 'b'], [x, 1], color='#ff0000');"

# Whatever gets out of its place makes the file `escaped`, or an element that the page may not have.
ESCAPE = "file.create('escaped')"
HOSTILE = [
    f"```\n```{{r}}\n{ESCAPE}\n```\n<script>1</script>",
    f"> ```{{r}}\n> {ESCAPE}\n> ```",
    f"`r {ESCAPE}` and `x`r {ESCAPE}` and \\`r {ESCAPE}` and `{{r}} {ESCAPE}`",
    f"~~~\n`r {ESCAPE}`\n~~~\n- ````\n<img src=x onerror=1>",
    "![x](https://example.com/x.png) [a](javascript:1) [b][c]\n\n[c]: file:///x\n\n<!--",
    "{{< include secret.txt >}}\n\n---\nfilters: [a.lua]\n---\n\n<<other>>",
    "\x1b]0;title\x07 \x9b2J \u202e \r \x7f",
]


def run(machine, *command):
    result = subprocess.run(
        command,
        cwd=machine.project,
        env=machine.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS * 2,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def read_notebook(path):
    nbformat.validate(json.loads(path.read_text()))  # As written: reading would mend its ids.
    return nbformat.read(path, as_version=4)


def text_of(code_cell):
    def shown(output):
        if output.output_type == "error":
            return f"{output.ename}: {output.evalue}"
        if output.output_type == "execute_result":
            return output.data["text/plain"]
        return output.text if output.get("name") == "stdout" else ""

    return "".join(map(shown, code_cell.outputs)).strip()


def red_share(code_cell):
    """How much of the cell's one plot its bars cover."""
    (png,) = [o.data["image/png"] for o in code_cell.outputs if "image/png" in o.get("data", {})]
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    counts = {colour: count for count, colour in image.getcolors(1 << 24)}
    return counts[255, 0, 0] / (image.width * image.height)


def test_a_python_notebook_runs_again_with_the_same_results(machine):
    client = machine.serve(checkpoints=False, startup={"language": "python", "code": "x = 1"})
    client.python("x = 'lost'")
    client.python("import os; os._exit(1)").has("[worker died")
    client.python("old = x\nx").has("1")
    client.send(control="restart")
    client.python("'old' in dir()").has("False")
    client.python("x += 5\nprint('x is', x)\nx * 7", note="The *answer*.").has("42")
    client.python("x += 1\n1 / 0\nx = 0").has("ZeroDivisionError")
    client.python("!touch escaped").has("SyntaxError")
    client.python("open('escaped', 'w')").has("[sandbox")
    client.begin(python="import time\nwhile True: time.sleep(1)")
    client.send(control="interrupt", timeout_ms=WAIT_SECONDS * 900).has("[interrupted")
    client.python(PLOT).plots(1)
    client.sql('SELECT 6 * 7 AS "a""b"').has("42")
    client.python("x").has("7")
    export(machine, "-o", "work.ipynb")
    before = read_notebook(machine.project / "work.ipynb")

    run(machine, sys.executable, Path(__file__).with_name("run_notebook.py"), "work.ipynb")

    after = read_notebook(machine.project / "work.ipynb")
    compared = []
    for old, new in zip(before.cells, after.cells, strict=True):
        if not old.get("outputs"):
            continue
        if old.source == PLOT:
            assert 0.2 < red_share(old) < 0.5 and 0.2 < red_share(new) < 0.5
        elif "SELECT" in old.source:
            assert all('a"b' in text and "42" in text for text in (text_of(old), text_of(new)))
        elif "1 / 0" in old.source:
            assert text_of(old).endswith(text_of(new))
            compared.append(text_of(new))
        else:
            assert text_of(old) == text_of(new)
            compared.append(text_of(new))
    assert compared == ["1", "False", "x is 6\n42", "ZeroDivisionError: division by zero", "7"]
    assert not (machine.project / "escaped").exists()
    prose = "\n".join(each.source for each in after.cells if each.cell_type == "markdown")
    for part in ["The *answer*.", "x = 'lost'", "!touch escaped", "**Sandbox:**", "while True"]:
        assert part in prose


def test_knitr_runs_what_the_session_ran_and_nothing_else(machine):
    strings = [f"kept <- c(kept, {json.dumps(text)})".replace("\\n", "\n") for text in HOSTILE]
    record(
        machine,
        cell("r", "old <- 1"),
        [{"kind": "restart"}],
        cell("r", "stopifnot(!exists('old')); kept <- NULL"),
        *map(note, HOSTILE),
        *(cell("r", code) for code in strings),
        *(cell("r", text, status="interrupted") for text in HOSTILE),
        cell("r", f"#| eval: true\n{ESCAPE}", status="died"),
        cell("r", f"stop('early')\n{ESCAPE}", status="failed"),
        cell("r", f"#| eval: !expr {ESCAPE}\nkept <- c(kept, 'last')"),
        cell("r", "for (i in seq_along(kept)) cat(kept[i], file = paste0('kept', i))"),
        cell("r", ESCAPE, status=None),
    )
    export(machine, "-o", "work.qmd")

    run(machine, "Rscript", "--vanilla", "-e", "knitr::knit('work.qmd', 'knitted.md')")

    assert not (machine.project / "escaped").exists()
    kept = [path.read_bytes().decode() for path in sorted(machine.project.glob("kept*"))]
    assert kept == [*HOSTILE, "last"]
    source = (machine.project / "work.qmd").read_text()
    assert "{{<" not in source and source.splitlines().count("---") == 2


def test_text_stays_text_in_a_page_and_on_a_terminal(machine):
    def everywhere(text):
        results = [{"kind": kind, "text": text} for kind in ("output", "notice", "refusal")]
        plot = {"kind": "plot", "png": f"iVBORw0KGg){text}"}
        return note(text) + cell("r", text, *results[:2], plot) + cell(text, text, *results)

    fine = "## Fit\n\n- *Ozone* on `x <- 1`, see [this](https://example.com).\n\n```r\nlm(y)\n```"
    record(machine, *map(everywhere, HOSTILE), note(fine), session=HOSTILE[0], policy=HOSTILE[-1])
    texts = {format: export(machine, "--format", format) for format in ("md", "qmd", "ipynb")}

    for text in texts.values():
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)
    cells = nbformat.reads(texts.pop("ipynb"), as_version=4).cells
    assert [each.source for each in cells if each.cell_type == "code"] == HOSTILE
    prose = "\n\n".join(each.source for each in cells if each.cell_type == "markdown")
    for text in [*texts.values(), prose]:
        page = MarkdownIt("commonmark").render(text)
        assert not re.search("<(script|img|other|!--)", page)
        assert re.findall('href="(.*?)"', page) == [
            "https://example.com/x.png",
            "https://example.com",
        ]
        assert "<h2>Fit</h2>\n<ul>\n<li><em>Ozone</em> on <code>x &lt;- 1</code>" in page
        assert page.endswith('<pre><code class="language-r">lm(y)\n</code></pre>\n')
