"""The ways out that mounts alone leave open. Every target is one that the test made."""

import os
import platform
import socket
import textwrap
import uuid

import pytest

PRELUDE = """
import ctypes, errno, fcntl, os, resource, signal, socket, sys, termios, threading
libc = ctypes.CDLL(None, use_errno=True)
def outcome(action, *arguments):
    try:
        action(*arguments)
        return 'ok'
    except OSError as error:
        return errno.errorcode[error.errno]
def syscall(*arguments):
    if libc.syscall(*map(ctypes.c_long, arguments)) < 0:
        raise OSError(ctypes.get_errno(), '')
def connect(address):
    socket.socket(socket.AF_UNIX).connect(address)
def listen(address):
    server = socket.socket(socket.AF_UNIX)
    server.bind(address)
    server.listen(1000)
    return server
"""


def run(machine, code, *flags):
    done = machine.cli("sandbox", *flags, "--", "python3", "-c", PRELUDE + textwrap.dedent(code))
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture(params=["", "5", "2"], ids=["this-kernel", "landlock-5", "landlock-2"])
def kernel(request, machine):
    """The machine, with all that its kernel has, and with what older kernels have."""
    machine.env["SANDCELL_MAX_LANDLOCK_ABI"] = request.param
    return machine


def host_socket(machine, address, kind=socket.SOCK_STREAM):
    server = machine.enter_context(socket.socket(socket.AF_UNIX, kind | socket.SOCK_NONBLOCK))
    server.bind(str(address))
    if kind == socket.SOCK_STREAM:
        server.listen()
    return server


@pytest.mark.parametrize("place", ["outside", "project"])
def test_a_host_socket_is_out_of_reach_even_in_a_writable_root(kernel, place):
    path = getattr(kernel, place) / "host.sock"
    server = host_socket(kernel, path)
    (kernel.project / "link").symlink_to(path)
    code = f"""
        handle = os.open('link', os.O_PATH)
        for address in {str(path)!r}, 'link', f'/proc/self/fd/{{handle}}':
            print(outcome(connect, address))
    """
    assert run(kernel, code, "--writable-root", ".") == ["EACCES"] * 3
    with pytest.raises(BlockingIOError):
        server.accept()
    assert run(kernel, code, "--no-sandbox") == ["ok"] * 3


def test_a_host_socket_moved_over_the_sandboxs_own_stays_out_of_reach(kernel):
    host_socket(kernel, kernel.project / "host.sock")
    code = """
        server = listen('own.sock')
        print(outcome(connect, 'own.sock'))
        os.rename('host.sock', 'own.sock')
        print(outcome(connect, 'own.sock'))
    """
    assert run(kernel, code, "--writable-root", ".") == ["ok", "EACCES"]


def test_no_datagram_reaches_a_host_socket(kernel):
    server = host_socket(kernel, kernel.project / "log.sock", socket.SOCK_DGRAM)
    code = """
        for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
            outcome(lambda: socket.socket(socket.AF_UNIX, kind).sendto(b'x', 'log.sock'))
            pair = socket.socketpair(socket.AF_UNIX, kind)
            outcome(pair[0].sendmsg, [b'x'], [], 0, 'log.sock')
    """
    run(kernel, code)
    with pytest.raises(BlockingIOError):
        server.recv(1)
    run(kernel, code, "--no-sandbox")
    assert server.recv(1) == b"x"


def test_a_host_abstract_socket_is_out_of_reach(kernel):
    name = f"\0{uuid.uuid4()}"
    host_socket(kernel, name)
    code = f"print(outcome(connect, {name!r}))"
    assert run(kernel, code) in (["ECONNREFUSED"], ["EPERM"])
    assert run(kernel, code, "--no-sandbox") == ["ok"]


def test_the_sandboxs_own_sockets_work(kernel):
    code = """
        for address in os.environ['TMPDIR'] + '/s', '/dev/shm/s', '\\0abstract', 'in-project':
            server = listen(address)
            thread = threading.Thread(target=lambda: print(outcome(connect, address)))
            thread.start()
            thread.join()
        server = socket.create_server(('127.0.0.1', 0))
        print(outcome(socket.create_connection, server.getsockname()))
        for kind in socket.SOCK_STREAM, socket.SOCK_DGRAM, socket.SOCK_SEQPACKET:
            near, far = socket.socketpair(socket.AF_UNIX, kind)
            socket.send_fds(near, [b'ok'], [0])
            print(socket.recv_fds(far, 9, 1)[0].decode())
    """
    assert run(kernel, code, "--writable-root", ".") == ["ok"] * 8


def test_a_fork_server_works(kernel):
    code = """
        import multiprocessing
        with multiprocessing.get_context('forkserver').Pool(2) as pool:
            print(sum(pool.map(abs, [-1, -2])))
    """
    assert run(kernel, code) == ["3"]


@pytest.mark.parametrize("abi", ["0", "1"])
def test_nothing_runs_on_a_kernel_without_a_usable_landlock(machine, abi):
    machine.env["SANDCELL_MAX_LANDLOCK_ABI"] = abi
    done = machine.cli("sandbox", "--", "echo", "ran")
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert "Linux 5.19 or later with Landlock" in done.stderr
    assert run(machine, "print('ran')", "--no-sandbox") == ["ran"]


def test_a_host_fifo_cannot_be_written_but_the_sandboxs_own_can(kernel):
    path = kernel.outside / "fifo"
    os.mkfifo(path)
    code = f"""
        own = os.environ['TMPDIR'] + '/fifo'
        os.mkfifo(own)
        for path in {str(path)!r}, own:
            print(outcome(os.open, path, os.O_RDWR))
    """
    assert run(kernel, code) == ["EACCES", "ok"]


def test_devices_terminals_and_moves_between_directories_work(kernel):
    code = """
        for path in '/dev/null', '/dev/stdout', '/proc/self/fd/2', '/dev/shm/file':
            print(outcome(open, path, 'w'))
        print(outcome(lambda: open(os.ttyname(os.openpty()[1]), 'w')))
        os.mkdir('/dev/shm/directory')
        print(outcome(os.rename, '/dev/shm/file', '/dev/shm/directory/file'))
    """
    assert run(kernel, code) == ["ok"] * 6


def test_dangerous_system_calls_are_refused(machine):
    x86 = platform.machine() == "x86_64"
    calls = {  # Number, first argument, and the answer.
        "io_uring_setup": (425, 0, "ENOSYS"),
        "clone3": (435, 0, "ENOSYS"),
        "unshare": (272 if x86 else 97, 0x10000000, "EPERM"),
        "keyctl": (250 if x86 else 219, -1, "EPERM"),
        "bpf": (321 if x86 else 280, -1, "EPERM"),
        "perf_event_open": (298 if x86 else 241, 0, "EPERM"),
        "userfaultfd": (323 if x86 else 282, 1, "EPERM"),
    }
    code = "".join(
        f"print(outcome(syscall, {number}, {first}, 0, 0, 0, 0))\n"
        for number, first, _ in calls.values()
    )
    answers = dict(zip(calls, run(machine, code), strict=True))
    assert answers == {name: call[2] for name, call in calls.items()}


def test_rare_socket_families_are_refused(machine):
    code = """
        for family in socket.AF_VSOCK, socket.AF_ALG, socket.AF_INET:
            print(outcome(socket.socket, family))
    """
    assert run(machine, code) == ["EAFNOSUPPORT", "EAFNOSUPPORT", "ok"]


def test_input_cannot_be_pushed_into_a_terminal(machine):
    code = """
        _, terminal = os.openpty()
        for request in termios.TIOCSTI, termios.TIOCLINUX, termios.TIOCGWINSZ:
            print(outcome(fcntl.ioctl, terminal, request, bytes(8)))
    """
    assert run(machine, code) == ["EPERM", "EPERM", "ok"]


def test_code_has_no_privileges_and_cannot_gain_any(machine):
    status = " ".join(run(machine, "print(open('/proc/self/status').read())"))
    for line in (f"CapEff: {0:016}", f"CapPrm: {0:016}", "NoNewPrivs: 1", "Seccomp: 2"):
        assert line in status


def test_the_guest_cannot_be_traced_robbed_starved_or_stopped(kernel):
    ptrace = 101 if platform.machine() == "x86_64" else 117
    code = f"""
        guest = '/proc/' + open('/proc/self/stat').read().split()[3]
        assert os.getppid() == 1 and open(guest + '/comm').read() == 'sandcell-guest\\n'
        print(outcome(syscall, {ptrace}, 16, 1, 0, 0))
        print(outcome(syscall, 438, os.pidfd_open(1), 3, 0))
        print(outcome(os.readlink, guest + '/fd/3'), outcome(open, guest + '/mem'))
        print(outcome(resource.prlimit, 1, resource.RLIMIT_NOFILE, (0, 0)))
        for number in signal.SIGSTOP, signal.SIGKILL, signal.SIGTERM, signal.SIGSEGV:
            os.kill(1, number)
    """
    assert run(kernel, code) == ["EPERM", "EPERM", "EACCES", "EACCES", "EPERM"]
