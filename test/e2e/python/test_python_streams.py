"""Output keeps its order, whatever a cell does to the streams."""

import pytest


def test_output_of_every_origin_keeps_its_order(console):
    console.python(
        "import ctypes, os, subprocess, sys, threading\n"
        "print(1)\nctypes.CDLL(None).puts(b'2')\nos.write(2, b'3\\n')\n"
        "print(4, end=' ')\nos.system('echo 5')\nprint(6, file=sys.stderr)\n"
        "subprocess.run(['echo', '7'])\n"
        "t = threading.Thread(target=print, args=[8]); t.start(); t.join()\n"
        "sys.stdout.buffer.write(b'9\\n')\nprint(10, end='')"
    ).has(*map(str, range(1, 11)))


def test_output_before_a_crash_is_kept(console):
    console.python(
        "import ctypes, os\nfor i in range(500): print(i)\n"
        "ctypes.CDLL(None).puts(b'from C')\nos.kill(os.getpid(), 9)"
    ).fails().has("499", "from C")


def test_a_redirection_lasts_but_hides_no_error(console):
    console.python("import io, sys\nsys.stdout = sys.stderr = kept = io.StringIO()")
    console.python("print(6 * 7)").has("[done")
    console.python("1 / 0").has("ZeroDivisionError")
    console.python("sys.stdout = sys.__stdout__\nkept.getvalue()").has("'42\\n'")


@pytest.mark.parametrize(
    "damage",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach())",
        "sys.stdout = os.fdopen(1, 'w'); sys.stdout.close()",
        "sys.stdout.reconfigure(encoding='ascii', line_buffering=False)",
        "sys.stdin.close(); sys.stdout.close(); sys.stderr.close()",
        "del sys.stdin, sys.stdout, sys.stderr",
        "os.closerange(0, 1 << 16)",
        "for fd in range(3, 256):\n    with contextlib.suppress(OSError): os.close(fd)",
    ],
)
def test_the_next_cell_has_working_streams(console, damage):
    console.python(f"import contextlib, io, os, sys\n{damage}").ok().lacks("Traceback")
    console.python("print(input().upper())\nos.system('echo $((6 * 7))')", stdin="hi\n").has("HI")
    console.python("os.system('echo $((6 * 7)) >&2')").has("42")


def test_children_inherit_only_the_standard_descriptors(console):
    listing = console.python("import os\n_ = os.system('ls /proc/self/fd')").text
    assert listing.split() == ["0", "1", "2", "3"]  # The last is the listing's own.


def test_local_facilities_work(console):
    console.python(
        "import getpass, multiprocessing, os, pty, socket, sqlite3, tempfile\n"
        "from multiprocessing import shared_memory\n"
        "block = shared_memory.SharedMemory(create=True, size=8); block.close(); block.unlink()\n"
        "multiprocessing.Lock(); pty.openpty(); getpass.getuser(); os.urandom(1)\n"
        "sqlite3.connect(tempfile.mkdtemp() + '/db').execute('create table t(x)')\n"
        "server = socket.create_server(('127.0.0.1', 0))\n"
        "socket.create_connection(server.getsockname()).sendall(b'hi')\nserver.accept()[0].recv(2)"
    ).has("b'hi'").lacks("Traceback")
