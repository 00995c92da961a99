"""A worker that crashes or breaks the protocol costs that worker and nothing else."""

import pytest

from support import Machine, until

FIND_CONTROL_SOCKET = """
import os, socket, stat, threading, time
def is_stream(fd):
    with socket.socket(fileno=os.dup(fd)) as twin: return twin.type == socket.SOCK_STREAM
paths = [f'/proc/self/fd/{name}' for name in os.listdir('/proc/self/fd')]
control = next(
    int(os.path.basename(path)) for path in paths
    if os.path.exists(path) and stat.S_ISSOCK(os.stat(path).st_mode)
    and is_stream(int(os.path.basename(path)))
)
"""


@pytest.fixture
def client(machine):
    return machine.serve(checkpoints=False)


@pytest.fixture(scope="module")
def shared():
    with Machine() as machine:
        yield machine.serve(checkpoints=False)


def frame(letter: bytes, payload: bytes = b"") -> bytes:
    return letter + len(payload).to_bytes(4, "little") + payload


@pytest.mark.parametrize(
    ("language", "cell", "cause"),
    [
        ("python", "import ctypes; ctypes.string_at(0)", "signal 11"),
        ("python", "import os; os.abort()", "signal 6"),
        ("python", "import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("python", "import os; os._exit(37)", "37"),
        ("python", "exit(37)", "37"),
        ("python", "exit()", "0"),
        ("r", "q(status = 37)", "37"),
        ("r", "tools::pskill(Sys.getpid(), 9); Sys.sleep(9999)", "signal 9"),
    ],
)
def test_a_death_gives_its_cause_and_costs_one_worker(shared, language, cell, cause):
    run = getattr(shared, language)
    other = shared.r if language == "python" else shared.python
    other("kept = 6")
    reply = run(f"print(3 * 37)\n{cell}").fails().has("111", "[worker died")
    assert cause in reply.notice("[worker died")
    other("kept * 7").ok().has("42")
    run("6 * 8").ok().has("48").lacks("[worker died")


def test_a_death_is_seen_although_a_child_holds_the_descriptors(client):
    cell = "import os, time\nif os.fork() == 0: time.sleep(9999)\nos._exit(37)"
    client.python(cell).fails().has("[worker died")
    client.python("6 * 7").ok().has("42")


def test_a_death_while_no_call_waits_is_told_to_the_next_poll(client, gate):
    client.begin(python=gate.python + "import os; print(3 * 37); os._exit(1)")
    gate.open()
    client.send().fails().has("111", "[worker died")
    client.send().ok().has("[idle")


def test_a_death_between_cells_is_told_once(client, gate):
    client.python(
        f"import os, threading\ndef later():\n    {gate.python}    os._exit(37)\n"
        "threading.Thread(target=later).start()"
    ).ok()
    gate.open()
    until(lambda: "[worker died" in client.send().text, "the notice")
    client.python("6 * 7").ok().has("42").lacks("[worker died")


GARBAGE = {
    "text": b"hello, server\n",
    "an unknown frame": frame(b"Z"),
    "a frame of the server's": frame(b"C", b"1\n1"),
    "an endless frame": b"I\xff\xff\xff\xff",
    "an image that is no PNG": frame(b"I", b"<svg/>"),
    "an unknown outcome": frame(b"D", b"\xff maybe"),
    "a second beginning": frame(b"B"),
}


@pytest.mark.parametrize("garbage", GARBAGE.values(), ids=GARBAGE)
def test_garbage_on_the_control_socket_ends_that_worker(shared, garbage):
    shared.r("kept <- 6")
    cell = f"{FIND_CONTROL_SOCKET}os.write(control, {garbage!r}); time.sleep(9999)"
    shared.python(cell).fails().has("[worker died").plots(0)
    shared.python("'control' in dir()").ok().has("False")
    shared.r("kept * 7").ok().has("42")


def test_a_frame_between_cells_ends_the_worker(client, gate):
    client.python(
        f"{FIND_CONTROL_SOCKET}def later():\n    {gate.python}"
        f"    os.write(control, {frame(b'D', b'ok')!r})\nthreading.Thread(target=later).start()"
    ).ok()
    gate.open()
    until(lambda: "[worker died" in client.send().text, "the notice")
    client.python("'control' in dir()").ok().has("False")


@pytest.mark.parametrize("then", ["pass", "time.sleep(9999)"])
def test_closing_the_control_socket_ends_the_worker(shared, then):
    shared.python(f"{FIND_CONTROL_SOCKET}os.close(control); {then}").fails().has("[worker died")
    shared.python("6 * 7").ok().has("42")


def test_a_restart_ends_a_worker_that_stalls_inside_a_frame(client):
    cell = f"{FIND_CONTROL_SOCKET}os.write(control, b'I\\x10'); print(3 * 37); time.sleep(9999)"
    client.begin("111", python=cell)
    client.python("6 * 7", control="restart").ok().has("[restarted", "42")
