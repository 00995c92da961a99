"""read_file, write_file and list_files."""

import os
import re
import stat
import tempfile
from pathlib import Path

import pytest

from support import Machine


@pytest.fixture(scope="module")
def host():
    with Machine() as machine:
        yield machine


@pytest.fixture(scope="module")
def tools(host):
    return host.serve("--workspace", host.project)


@pytest.fixture
def here(host):
    """A directory in the workspace for one test."""
    return Path(tempfile.mkdtemp(dir=host.project))


@pytest.mark.parametrize("text", ["no newline", "$(a) `b`\n", "a\r\nb\rc\x1b[1m é\n\n", "\n"])
def test_text_is_written_and_read_back_unchanged(tools, here, text):
    path = f"{here.name}/new/-deep é/file"
    tools.call("write_file", path=path, content=text).ok().has("[wrote")
    assert (here / "new/-deep é/file").read_bytes() == text.encode()
    assert tools.call("read_file", path=path).ok().text == text


def test_a_large_file_is_written_whole(tools, here):
    tools.call("write_file", path=f"{here.name}/big", content="0123456789" * 800_000).ok()
    assert (here / "big").read_text() == "0123456789" * 800_000


def test_writing_replaces_the_file_in_one_step_and_keeps_its_mode(tools, here):
    (script := here / "run").write_text("old")
    script.chmod(0o750)
    with script.open() as reader:
        tools.call("write_file", path=f"{here.name}/run", content="new").ok()
        assert reader.read() == "old"
    assert script.read_text() == "new"
    assert stat.S_IMODE(script.stat().st_mode) == 0o750
    assert os.listdir(here) == ["run"]


def test_a_file_without_write_permission_is_not_replaced(tools, here):
    (here / "kept").write_text("old")
    (here / "kept").chmod(0o444)
    tools.call("write_file", path=f"{here.name}/kept", content="new").fails().has("denied")
    assert (here / "kept").read_text() == "old"


def test_links_and_paths_that_stay_in_the_workspace_work(tools, here):
    (here / "sub").mkdir()
    (here / "sub/link").symlink_to("../target")
    tools.call("write_file", path=f"{here.name}/sub/link", content="through").ok()
    assert (here / "sub/link").is_symlink()
    for path in (f"{here.name}/sub/link", f"{here.name}/sub/../target", str(here / "target")):
        assert tools.call("read_file", path=path).ok().text == "through"


@pytest.mark.parametrize("way", ["dots", "absolute", "absolute link", "relative link"])
def test_no_tool_leaves_the_workspace(host, tools, here, way):
    private = host.file(host.outside / "private", "not-for-tools")
    (here / "absolute link").symlink_to(host.outside)
    (here / "relative link").symlink_to("../../outside")
    ways = {"dots": "../outside", "absolute": str(host.outside)}
    directory = ways.get(way, f"{here.name}/{way}")
    refusal = "outside the workspace"
    tools.call("read_file", path=f"{directory}/private").fails().has(refusal)
    tools.call("list_files", subdir=directory).fails().has(refusal)
    tools.call("write_file", path=f"{directory}/private", content="x").fails().has(refusal)
    tools.call("write_file", path=f"{directory}/new/file", content="x").fails().has(refusal)
    assert private.read_text() == "not-for-tools"
    assert os.listdir(host.outside) == ["private"]


def test_a_link_to_a_file_that_the_sandbox_shows_is_refused_too(tools, here):
    (here / "link").symlink_to(os.path.relpath("/bin/sh", here))
    tools.call("read_file", path=f"{here.name}/link").fails().has("outside the workspace")


def test_what_is_no_regular_file_is_refused_at_once(tools, here):
    os.mkfifo(here / "fifo")
    (here / "loop").symlink_to("loop")
    for name, reason in [("/fifo", "not a regular file"), ("", "directory"), ("/loop", "links")]:
        tools.call("read_file", path=here.name + name).fails().has(reason)
        tools.call("write_file", path=here.name + name, content="x").fails().has(reason)
    tools.call("list_files", subdir=f"{here.name}/fifo").fails().has("Not a directory")
    tools.call("read_file", path="absent").fails().has("absent", "No such file")


def test_files_that_are_not_plain_text_are_described(tools, here):
    for name, content in {"binary": b"\x89PNG\0\0", "latin": b"caf\xe9!", "empty": b""}.items():
        (here / name).write_bytes(content)
    tools.call("read_file", path=f"{here.name}/binary").fails().has("binary file of 6 bytes")
    tools.call("read_file", path=f"{here.name}/latin").ok().has("caf\ufffd!", "not UTF-8")
    tools.call("read_file", path=f"{here.name}/empty").ok().has("is empty")


def test_a_long_file_is_read_in_pages_of_whole_characters(tools, here):
    (here / "long").write_text("€" * 15_000, encoding="utf-8")
    pages, offset = [], 0
    while offset is not None:
        text = tools.call("read_file", path=f"{here.name}/long", offset=offset).ok().text
        pages.append(text.split("\n")[0])
        offset = (
            int(found[1]) if (found := re.search(r"\[output cut.*offset=(\d+)", text)) else None
        )
    assert len(pages) == 3
    assert "".join(pages) == "€" * 15_000
    tools.call("read_file", path=f"{here.name}/long", offset=45_001).fails().has("45000")


def test_the_end_of_a_huge_file_can_be_read(tools, here):
    with (here / "huge").open("wb") as file:
        file.seek(2**33)
        file.write(b"the end")
    assert tools.call("read_file", path=f"{here.name}/huge", offset=2**33).ok().text == "the end"


def test_a_listing_is_sorted_and_marks_directories(tools, here):
    tools.call("list_files", subdir=here.name).ok().has("is empty")
    (here / "b").mkdir()
    for name in ("c\nd", "a", ".hidden"):
        (here / name).touch()
    assert tools.call("list_files", subdir=here.name).ok().text == ".hidden\na\nb/\nc\\nd"


def test_a_listing_leaves_out_the_placeholders_of_running_sandboxes(host, tools, here):
    tools.python("1").ok()
    assert (host.project / ".codex").is_dir()
    tools.call("list_files", subdir=None).ok().has(f"{here.name}/").lacks(".codex")


def test_a_huge_directory_is_cut_to_its_first_names(tools, here):
    names = [f"{number:040}" for number in range(3000)]
    for name in names:
        (here / name).touch()
    *shown, notice = tools.call("list_files", subdir=here.name).ok().text.split("\n")
    assert shown == names[: len(shown)]
    assert f"first {len(shown)} of 3000" in notice
