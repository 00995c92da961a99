"""The export command: what it writes, where, and how it fails."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

from support import WAIT_SECONDS, journals
from support.exports import cell, export, note, record

SAMPLE = Path(__file__).parent / "samples/format-1.jsonl"


@pytest.mark.parametrize("format", ["md", "qmd"])
def test_a_session_that_went_wrong_in_every_way_reads_well(machine, snapshot, format):
    machine.file(journals.directory(machine) / "sample.jsonl", SAMPLE.read_text())
    snapshot(f"export-sample.{format}.txt", export(machine, "--format", format))


@pytest.mark.parametrize("languages", ["python sql", "r sql", "r python sql"])
def test_each_mix_of_languages_gets_an_engine_that_can_run_it(machine, snapshot, languages):
    code = {"r": "x <- 1", "python": "x = 1", "sql": 'SELECT "x\\" FROM t'}
    cells = [cell(language, code[language], status="failed") for language in languages.split()]
    record(machine, *cells, [{"kind": "restart"}])

    notebook = nbformat.reads(export(machine, "--format", "ipynb"), as_version=4)
    nbformat.validate(notebook)
    sources = [each.source for each in notebook.cells if each.cell_type == "code"]
    shown = [f"kernel: {notebook.metadata.kernelspec.name}", *sources]
    name = f"export-{languages.replace(' ', '-')}.txt"
    snapshot(name, "\n\n".join([*shown, export(machine, "--format", "qmd")]))


def test_a_notice_after_a_cell_has_ended_is_not_among_its_results(machine):
    during, after = ({"kind": "notice", "text": text} for text in ("prepared", "nothing ran"))
    record(machine, cell("python", "1", during), [after])
    _, code, event = nbformat.reads(export(machine, "--format", "ipynb"), as_version=4).cells
    assert [output.text for output in code.outputs] == ["[prepared]\n"]
    assert "nothing ran" in event.source


def test_markdown_keeps_its_plots_beside_the_file(machine):
    (plot,) = machine.serve().r("plot(cars)").plots(1).images

    assert "Wrote out/my report (1).md" in export(machine, "-o", "out/my report (1).md")

    text = (machine.project / "out/my report (1).md").read_text()
    (address,) = re.findall(r"!\[Plot\]\(([^ ()]+)\)", text)
    assert (machine.project / "out" / unquote(address)).read_bytes() == plot


def test_the_latest_is_exported_unless_an_id_is_given(machine):
    os.utime(record(machine, note("First."), name="ab1"), (1, 1))
    record(machine, note("Second."), name="aa2")
    assert "Second." in export(machine)
    assert "First." in export(machine, "ab")


def test_the_ending_of_the_file_chooses_the_format_unless_one_is_named(machine):
    record(machine, cell("r", "1"))
    export(machine, "-o", "a.ipynb")
    export(machine, "-o", "a.qmd")
    export(machine, "-o", "b.ipynb", "--format", "md")
    assert json.loads((machine.project / "a.ipynb").read_text())["nbformat_minor"] == 5
    assert "```{r}\n1\n```" in (machine.project / "a.qmd").read_text()
    assert "```r\n1\n```" in (machine.project / "b.ipynb").read_text()


def test_a_failed_export_says_why_and_keeps_the_old_file(machine):
    kept = machine.file("out.md", "mine")

    def complaint(*args):
        result = machine.cli("export", *args)
        assert (result.returncode, result.stdout, kept.read_text()) == (2, "", "mine")
        return result.stderr

    assert "there are no recordings" in complaint("-o", kept)
    journal = record(machine, note("One."), name="a1")
    record(machine, name="a2", version=2)
    assert 'no recording has the id "b"' in complaint("b", "-o", kept)
    assert '2 recordings start with "a"' in complaint("a", "-o", kept)
    assert "Upgrade sandcell" in complaint("a2", "-o", kept)
    assert "ipynb" in complaint("a1", "-o", kept, "--format", "pdf")
    assert "is not a file" in complaint("a1", "-o", ".")
    assert "is among the recordings" in complaint("a1", "-o", journal)


def test_a_write_that_fails_halfway_keeps_the_old_file(machine):
    record(machine, note("long " * 1000))
    kept = machine.file("out.md", "mine")
    result = subprocess.run(
        ["prlimit", "--fsize=1000", machine.binary, "export", "-o", kept],
        env=machine.env,
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS,
    )
    assert result.returncode == 2 and "cannot write" in result.stderr
    assert kept.read_text() == "mine" and list(machine.project.iterdir()) == [kept]


@pytest.mark.parametrize("link", ["out.md", "out_files"])
def test_a_link_in_the_project_is_not_followed(machine, link):
    machine.file(journals.directory(machine) / "sample.jsonl", SAMPLE.read_text())
    (machine.project / link).symlink_to(machine.outside / ("new" if link == "out.md" else ""))
    result = machine.cli("export", "-o", "out.md")
    assert result.returncode == 2 and f"{link} is a symbolic link" in result.stderr
    assert not list(machine.outside.iterdir())


def test_torn_lines_are_left_out_with_a_warning(machine):
    journal = record(machine, note("One."), note("Two."), note("Three."), note("Four."))
    assert machine.cli("export").stderr == ""
    journal.write_text(journal.read_text().replace('Two."}', "Tw")[:-5])

    result = machine.cli("export")

    assert result.returncode == 0 and "left out 2 lines" in result.stderr
    assert result.stdout.endswith("\nOne.\n\nThree.\n")
