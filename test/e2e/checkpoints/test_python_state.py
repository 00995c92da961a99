"""What a Python worker has open or running when it is copied, and what comes back of it."""

import pytest

from support import Client, Reply
from support.tools import PYTHONS, use_python

# A worker declines a checkpoint while another thread is at work.
AWAIT_REST = """
import os, time
def activity():
    others = set(os.listdir('/proc/self/task')) - {str(os.getpid())}
    return [open(f'/proc/self/task/{task}/status').read().partition('State:')[2] for task in others]
while True:
    before = activity()
    time.sleep(0.02)
    if before == activity() and all(status.startswith('\\tS') for status in before):
        break
"""


@pytest.fixture(
    params=[
        pytest.param(None, id="venv"),
        *(pytest.param(prefix, id=prefix.name, marks=pytest.mark.full) for prefix in PYTHONS),
    ]
)
def console(request, machine):
    """A client of each Python in turn."""
    if request.param:
        use_python(machine, request.param)
    return machine.serve()


def keep(client: Client, code: str) -> None:
    """Run a cell in a scratch directory, and have a checkpoint taken."""
    client.python("import os, tempfile; os.chdir(tempfile.gettempdir())\n" + code).lacks("Error")
    client.send()


def crash(client: Client, last_words: str = "") -> Reply:
    return client.python(f"{last_words}\nimport posix; posix._exit(1)").has("[restored")


def test_files_come_back_unless_they_have_changed(console):
    keep(
        console,
        """
open('lines', 'w').write('one two three')
reader = open('lines', 'rb', buffering=0); reader.read(4)
twin = os.dup(reader.fileno())
deleted = tempfile.TemporaryFile(); deleted.write(b'kept'); deleted.flush()
unflushed = open('unflushed', 'w'); unflushed.write('once')
log = open('log', 'w'); log.write('once')
folder, random, output = os.open('.', os.O_RDONLY), open('/dev/urandom', 'rb'), os.dup(1)
""",
    )
    reply = crash(console, "reader.read(); log.flush(); open('new', 'w')")
    reply.has("Did not survive: files changed or locked since (log: log)]")
    console.python("reader.read(4), os.read(twin, 9)").has("(b'two ', b'three')")
    console.python("deleted.seek(0); deleted.read(), len(random.read(9))").has("(b'kept', 9)")
    console.python("os.write(output, b'heard'); 'new' in os.listdir(folder)").has("heard", "True")
    console.python("log.close()").has("Bad file descriptor")
    console.python("unflushed.close(); open('unflushed').read(), open('log').read()").has(
        "('once', 'once')"
    )


def test_a_copy_holds_nothing_that_the_worker_could_notice(client):
    keep(
        client,
        """
import fcntl, socket, subprocess
locked = open('lock', 'w'); fcntl.flock(locked, fcntl.LOCK_EX)
program = open('program', 'wb'); program.write(open('/bin/true', 'rb').read()); program.flush()
os.chmod('program', 0o700)
near, far = socket.socketpair()
reading, writing = os.pipe()
""",
    )
    client.python("""
locked.close(); program.close(); near.close(); os.close(writing)
fcntl.flock(open('lock'), fcntl.LOCK_EX | fcntl.LOCK_NB)
subprocess.call('./program'), far.recv(1), os.read(reading, 1)
""").has("(0, b'', b'')")
    client.send(control="undo").has("(locked: lock); connections and pipes (near, far, 2 pipes)]")
    client.python("other = open('other', 'w'); os.write(writing, b'x')").has("Bad file descriptor")
    client.python("near.send(b'x')").has("Bad file descriptor")


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_sqlite_never_goes_on_from_a_stale_picture_of_its_file(console, journal):
    keep(
        console,
        f"""
import sqlite3
memory, idle, busy = map(sqlite3.connect, [':memory:', 'idle.db', 'busy.db'])
busy.execute('pragma journal_mode = {journal}')
for each in memory, idle, busy:
    each.executescript('create table t (n); insert into t values (1)')
busy.execute('insert into t values (10)')
total = lambda connection: connection.execute('select sum(n) from t').fetchone()[0]
""",
    )
    crash(console, "memory.execute('delete from t'); busy.commit()").has("connections (busy)")
    console.python("total(busy)").has("closed database")
    console.python("total(memory), total(idle), total(sqlite3.connect('busy.db'))").has(
        "(1, 1, 11)"
    )


def test_lost_threads_are_named_and_their_pools_do_not_hang(console):
    keep(
        console,
        """
import threading, warnings
from concurrent.futures import ThreadPoolExecutor
warnings.simplefilter('always')
never, begun, local = threading.Event(), threading.Event(), threading.local()
def hold():
    local.file = open('local', 'w'); local.file.write('buffered')
    begun.set(); never.wait()
waiter = threading.Thread(target=hold, daemon=True); waiter.start(); begun.wait()
pool = ThreadPoolExecutor(1)
stuck = pool.submit(never.wait)
"""
        + AWAIT_REST,
    )
    assert console.python("os.path.getsize('local')").text.strip() == "0"
    crash(console).has("threads (").has("waiter")
    console.python("waiter.join(); waiter.is_alive(), pool.submit(abs, -3).result()").has(
        "(False, 3)"
    )
    console.python("stuck.result()").has("RuntimeError", "did not survive")


def test_lost_children_do_not_pass_for_successful_ones(console):
    keep(
        console,
        """
import multiprocessing, subprocess
from concurrent.futures import ProcessPoolExecutor
child = subprocess.Popen(['sleep', '3600'])
executor = ProcessPoolExecutor(1); executor.submit(abs, -1).result()
"""
        + AWAIT_REST,
    )
    crash(console).has("child processes (").has("child").has("executor")
    console.python("child.poll()").has("-9")
    console.python("executor.submit(abs, -1)").has("BrokenProcessPool", "make a new pool")
    console.python("executor.shutdown(); multiprocessing.Pool(1).map(abs, [-4])").has("[4]")


def test_a_busy_thread_costs_the_checkpoint_and_nothing_else(client):
    client.python("""
import threading, numpy as np
square, stop, begun = np.ones((300, 300)), threading.Event(), threading.Event()
def multiply():
    while not stop.is_set():
        square @ square; begun.set()
thread = threading.Thread(target=multiply); thread.start(); begun.wait()
""")
    client.send()
    assert client.python("stop.set(); thread.join(); 6 * 7").text.strip() == "42"


def test_a_worker_without_free_descriptors_declines_and_tries_again_later(client):
    client.python("""
import resource
limits = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
""")
    client.send()
    freeing = "resource.setrlimit(resource.RLIMIT_NOFILE, limits); x = 42; x"
    assert client.python(freeing).text.strip() == "42"
    client.send()
    crash(client, "x = 0")
    client.python("x").has("42")


def test_tasks_of_top_level_await_live_on(console):
    keep(
        console,
        """
import asyncio, socket
go = asyncio.Event()
async def later():
    await go.wait()
    return 42
task = asyncio.create_task(later())
near, far = socket.socketpair(); near.setblocking(False)
reading = asyncio.create_task(asyncio.get_running_loop().sock_recv(near, 1))
await asyncio.sleep(0)
""",
    )
    crash(console).has("Did not survive: connections and pipes (near, far)]")
    console.python("go.set(); await task, await asyncio.to_thread(abs, -3)").has("(42, 3)")
    console.python("await reading").has("Bad file descriptor")


def test_the_session_neither_notices_a_checkpoint_nor_spoils_it(console):
    keep(
        console,
        """
import builtins, gc, random, signal, sys
random.seed(1); state = random.getstate()
heard = []
os.register_at_fork(before=lambda: heard.append('fork'), after_in_child=lambda: heard.append('kid'))
signal.signal(signal.SIGCHLD, lambda *_: heard.append('child'))
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
sys.addaudithook(lambda event, _: event == 'os.fork' and heard.append('audit'))
signal.alarm(3600)
os.fork = os.fstat = builtins.open = builtins.any = None
sys.setrecursionlimit(60)
now = lambda: (heard, random.getstate() == state, gc.isenabled(), sys.getrecursionlimit(),
               [each.name for each in signal.pthread_sigmask(signal.SIG_BLOCK, [])])
""",
    )
    expected = "([], True, True, 60, ['SIGUSR1'])"
    assert console.python("now()").text.strip() == expected
    console.send(control="undo").has("Did not survive: timers (the pending alarm)]")
    assert console.python("now()").text.strip() == expected
    console.python("os.wait()").has("ChildProcessError")


def test_input_plots_and_interrupts_work_in_a_woken_copy(client):
    keep(client, "import mmap, time; shared = mmap.mmap(-1, 8)")
    crash(client, "shared[0] = 1").has("Not rolled back: shared memory]")
    client.python("input('name? ').upper()").has("name? ", "[waiting")
    client.send(stdin="ada\n", timeout_ms=100_000).has("ADA")
    client.begin(python="time.sleep(3600)")
    client.send(control="interrupt", timeout_ms=100_000).has("KeyboardInterrupt")
    client.python("import matplotlib.pyplot as plt; plt.plot([1, 2])").plots(1)
