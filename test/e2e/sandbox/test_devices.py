"""The server gets a /dev of its own, where /dev/zero and the test's pty stand in for hardware."""

import os
import termios

import pytest

from support import codex

GPU = ["/dev/dri/renderD128", "/dev/kfd", "/dev/nvidia-caps/nvidia-cap1", "/dev/nvidia-uvm"]
GPU += ["/dev/nvidia0", "/dev/nvidiactl"]
OTHERS = ["/dev/dri/card0", "/dev/meter"]


def host_with(nodes=None):
    """A command that runs another on a host with these nodes, each given with its source."""
    host = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--dev", "/dev"]
    host += ["--die-with-parent", "--symlink", "../meter", "/dev/by-id/meter"]
    for path, source in (nodes or dict.fromkeys(GPU + OTHERS, "/dev/zero")).items():
        host += ["--dev-bind", source, path]
    return host


@pytest.fixture
def serve(machine):
    def start(*flags, nodes=None, **settings):
        return machine.serve(*flags, wrapper=host_with(nodes), **settings)

    return start


def usable(client, paths, **arguments):
    return [p for p in paths if client.can(f"os.open({str(p)!r}, os.O_RDWR)", **arguments)]


def test_no_device_is_passed_by_default_and_the_notice_names_the_setting(serve):
    client = serve()
    assert usable(client, GPU + OTHERS) == []
    client.python("open('/dev/meter')").has("add /dev/meter to sandbox.devices]")
    client.python("open('/dev/nvidia0')").has("add gpu to sandbox.devices]")


@pytest.mark.parametrize("rules", [0, 40], ids=["by-bubblewrap", "mounted-late"])
def test_a_listed_device_takes_writes_and_ioctls_wherever_it_lies(machine, serve, rules):
    ours, theirs = (machine.enter_context(os.fdopen(end, "r+b", 0)) for end in os.openpty())
    termios.tcsetwinsize(theirs, (12, 34))
    listed = ["/dev/meter", str(machine.file(machine.outside / "listed"))]
    unlisted = ["/dev/other", str(machine.file(machine.outside / "unlisted"))]
    client = serve(
        nodes=dict.fromkeys(listed + unlisted, os.ttyname(theirs.fileno())),
        sandbox={
            "devices": ["/dev/by-id/meter", listed[1]],
            "filesystem": {"deny": [str(machine.file(f"secret-{n}")) for n in range(rules)]},
        },
    )
    assert usable(client, unlisted) == []
    for path in "/dev/by-id/meter", *listed:
        code = f"end = os.open({path!r}, os.O_RDWR | os.O_NOCTTY)\nos.write(end, b'!')\n"
        client.python(code + "tuple(os.get_terminal_size(end))").ok().has("(34, 12)")
        assert ours.read(1) == b"!"


def test_gpu_passes_the_nodes_for_computing_but_none_that_is_denied(machine, serve):
    client = serve(sandbox={"devices": ["gpu"], "filesystem": {"deny": ["/dev/dri"]}})
    assert "/dev/nvidia0" in client.tools()["send"]["description"]
    assert usable(client, GPU + OTHERS) == GPU[1:]
    assert '"/dev/dri/renderD128" is skipped: sandbox.filesystem.deny' in machine.log_text()


@pytest.mark.parametrize("devices", [[], ["gpu"]], ids=["without", "with"])
def test_the_minimal_baseline_shows_what_a_gpu_needs_only_with_one(machine, serve, devices):
    machine.env["CUDA_VISIBLE_DEVICES"] = "2"
    client = serve(sandbox={"devices": devices, "filesystem": {"baseline": "minimal"}})
    assert usable(client, GPU) == (GPU if devices else [])
    assert client.can("os.listdir('/sys/module')") == bool(devices)
    client.python("[os.getenv('CUDA_VISIBLE_DEVICES')]").has("['2']" if devices else "[None]")
    may_name_threads = bool(devices) and os.geteuid() != 0
    assert client.can_write("/proc/thread-self/comm") == may_name_threads
    assert not client.can("os.open('/proc/sys/kernel/shmmax', os.O_WRONLY)")


def test_what_this_machine_lacks_is_skipped_with_a_warning(machine, serve):
    client = serve(nodes={"/dev/meter": "/dev/zero"}, sandbox={"devices": ["gpu", "/dev/absent"]})
    client.python("6 * 7").ok().has("42")
    assert '"gpu" is skipped: this machine has no GPU' in machine.log_text()
    assert '"/dev/absent" is skipped: it does not exist' in machine.log_text()


@pytest.mark.parametrize(
    ("setting", "problem"),
    [
        ("sandbox.devices=[/etc/passwd]", "is not a device node"),
        ("sandbox.devices=[/dev]", "is not a device node"),
        ("sandbox.devices=[/dev/ptmx]", "the sandbox has its own"),
        ("sandbox.devices=[cuda]", "write gpu, or a path"),
        ("resolver.sandbox.devices=[gpu]", "installing packages gets no devices"),
    ],
)
def test_a_wrong_entry_runs_nothing(machine, setting, problem):
    done = machine.cli("-c", setting, "sandbox", "--", "echo", "ran")
    assert done.returncode != 0 and not done.stdout
    assert problem in done.stderr


def test_a_tool_gets_only_a_device_that_both_it_and_the_operator_list(machine, serve):
    command = ["sh", "-c", "ls /dev | grep -E 'kfd|meter|nvidia0' | xargs echo has"]
    tool = {"description": "Lists devices.", "command": command}
    tools = {"plain": tool, "asks": {**tool, "sandbox": {"devices": ["/dev/kfd", "/dev/meter"]}}}
    client = serve("--workspace", machine.project, sandbox={"devices": ["gpu"]}, custom_tools=tools)
    assert client.call("asks").ok().text.split() == ["has", "kfd"]
    assert client.call("plain").ok().text.split() == ["has"]
    client.call("shell", command="test ! -e /dev/kfd").ok()


def test_on_a_shared_server_codex_has_to_allow_a_device_too(machine):
    node = machine.file(machine.outside / "device")
    endpoint = machine.listen(
        wrapper=host_with({node: "/dev/zero"}), sandbox={"devices": [str(node)]}
    )
    reading = codex.managed(machine.project)
    writing = codex.managed(machine.project, codex.entry(machine.outside, "write"))
    assert usable(endpoint.client("http"), [node], meta=reading) == []
    assert usable(endpoint.client("http"), [node], meta=writing) == [node]


def test_gpu_means_the_nodes_of_the_machine_that_a_session_is_placed_on(machine):
    placements = {"node": {"launcher": host_with(), "command": str(machine.binary)}}
    client = machine.serve(sandbox={"devices": ["gpu"]}, placements=placements)
    assert usable(client, GPU + OTHERS) == GPU
