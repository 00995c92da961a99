"""What becomes of a cell's text and images on their way to the model."""

import re
from pathlib import Path

import pytest

MAX_BYTES = 16384
ROOM_FOR_NOTICES = 1024
MIB = 1 << 20

# Waits until the server has read each piece, so that the pieces really arrive apart.
WRITE_APART = """
import fcntl, os, termios, time
for piece in {pieces!r}:
    os.write(1, piece)
    while any(fcntl.ioctl(1, termios.FIONREAD, bytes(4))):
        time.sleep(0.001)
"""


def path_in(notice: str) -> str:
    return max(re.findall(r"/[\w./-]*\w", notice), key=len)


def peak_memory(client) -> int:
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (b"\x1b[1;31mred\x1b[0m plain", "red plain"),
        (b"\x1b]0;title\x07a\x1b]8;;http://x\x1b\\b", "ab"),
        (b"10%\r50%\r100%\ndone", "100%\ndone"),
        (b"a\r\nb\r\n", "a\nb"),
        (b"last state\r", "last state"),
        ("é€😀".encode(), "é€😀"),
        (b"a\xffb", "a\ufffdb"),
        (b"a\xe2\x82", "a\ufffd"),
        (b'tab\t"quote" \\', 'tab\t"quote" \\'),
    ],
    ids=lambda value: ascii(value)[:24],
)
@pytest.mark.parametrize("apart", [False, True], ids=["at once", "byte by byte"])
def test_terminal_output_becomes_clean_text(shared, written, shown, apart):
    pieces = [bytes([byte]) for byte in written] if apart else [written]
    assert shared.python(WRITE_APART.format(pieces=pieces)).ok().text.rstrip("\n") == shown


def test_a_character_split_across_two_results_is_kept(client, gate):
    cell = f"import os\nos.write(1, b'111\\n\\xe2\\x82')\n{gate.python}_ = os.write(1, b'\\xac')"
    assert "\ufffd" not in client.begin("111", python=cell)
    gate.open()
    client.send().ok().has("€").lacks("\ufffd")


def test_an_unfinished_escape_code_does_not_swallow_the_next_cell(shared):
    shared.python(r"print('\x1b]0;title', end='')")
    shared.python("6 * 7").ok().has("42")


def test_a_notice_starts_on_its_own_line(client):
    assert "\n[waiting for stdin" in client.python("input('Name?')").text


def test_a_long_progress_bar_does_not_count_against_the_limit(shared):
    reply = shared.python(r"for i in range(50_000): print(f'\rstep {i}', end='')")
    assert reply.text.strip() == "step 49999"


def test_output_that_fits_is_whole(shared):
    assert shared.python(f"print('x' * {MAX_BYTES - 1})").text.strip() == "x" * (MAX_BYTES - 1)


@pytest.mark.parametrize(
    "cell",
    [
        {"python": "for i in range(20_000): print('row', i)"},
        {"r": "writeLines(paste('row', 0:19999))"},
    ],
    ids=["python", "r"],
)
def test_long_output_loses_its_middle_and_is_whole_in_a_file(shared, cell):
    reply = shared.send(**cell).ok().has("row 0", "[output cut", "row 19999").lacks("row 10000")
    assert len(reply.text.encode()) <= MAX_BYTES + ROOM_FOR_NOTICES
    path = path_in(reply.notice("[output cut"))
    expected = r"''.join(f'row {i}\n' for i in range(20_000))"
    shared.python(f"open({path!r}).read() == {expected}").has("True")


@pytest.mark.parametrize("offset", range(3))
def test_a_cut_never_splits_a_character(shared, offset):
    reply = shared.python(f"print('x' * {offset} + '€' * 20_000 + 'x' * {offset})")
    reply.has("€", "[output cut", "€").lacks("\ufffd")


def test_the_whole_text_outlives_later_cuts_and_a_restart(client):
    first = path_in(client.python("print('a' * 50_000)").notice("[output cut"))
    client.python("print('b' * 50_000)").has("[output cut")
    client.python(f"open({first!r}).read().count('a')", control="restart").has("50000")


def test_another_session_cannot_read_the_whole_text(client):
    path = path_in(client.python("print('a' * 50_000)").notice("[output cut"))
    assert client.can_read(path)
    assert not client.can_read(path, session="other")


@pytest.mark.full
@pytest.mark.memory
@pytest.mark.parametrize("end", [r"\n", "x"], ids=["lines", "one line"])
def test_kept_output_stops_at_256_mib_and_memory_stays_bounded(client, end):
    client.python(f"import os; block = (b'x' * 1023 + b'{end}') * 1024")
    before = peak_memory(client)
    reply = client.python("for _ in range(280): os.write(1, block)\nprint('\\nthe', 'end')")
    reply.ok().has("[output cut", "the end").has("256 MiB")
    assert peak_memory(client) - before < 64 * MIB
    size = client.python(f"os.path.getsize({path_in(reply.notice('[output cut'))!r})").text
    assert 255 * MIB <= int(size) <= 256 * MIB + ROOM_FOR_NOTICES


def test_endless_output_leaves_the_server_answering(client):
    client.begin("[output cut", python="while True: print('x' * 1000)")
    assert "result" in client.request("ping")
    client.python("6 * 7", session="other").ok().has("42")
    reply = client.send(control="interrupt").ok().has("[interrupted")
    assert len(reply.text.encode()) <= MAX_BYTES + ROOM_FOR_NOTICES
    client.python("6 * 7").ok().has("42")


def test_a_thread_that_prints_for_ever_does_not_hold_up_results(client):
    client.python(
        "import os, threading\nstop = threading.Event()\ndef chatter():\n"
        "    while not stop.is_set(): os.write(1, b'chatter\\n' * 100)\n"
        "thread = threading.Thread(target=chatter); thread.start()"
    ).ok().lacks("[running")
    for _ in range(3):
        reply = client.python("x = 6").ok().lacks("[running")
        assert len(reply.text.encode()) <= MAX_BYTES + ROOM_FOR_NOTICES
    client.python("stop.set(); thread.join(); x * 7").ok().has("42")


def test_text_and_images_come_in_the_order_they_were_made(shared):
    reply = shared.r("cat('a\\n'); plot(1); plot(2); cat('b\\n')").plots(2)
    assert [part["type"] for part in reply.content] == ["text", "image", "text", "image"]
    assert reply.content[1]["mimeType"] == "image/png"


def test_eight_images_all_come_back(shared):
    shared.r("for (i in 1:8) plot(i)").plots(8).lacks(".png")


def test_images_past_the_eighth_are_saved_and_named(shared):
    reply = shared.r("for (i in 1:10) plot(i)").ok().plots(8)
    paths = re.findall(r"/[\w./-]*\.png", reply.text)
    assert len(set(paths)) == 2, reply
    for path in paths:
        shared.python(f"open({path!r}, 'rb').read(4)").has(r"\x89PNG")
    shared.r("plot(1)").plots(1)
