"""The mounts that a sandbox starts with, whether bubblewrap makes them or the helper does."""

import fcntl
import itertools
import json
import os
import random
import socket
import tempfile
import uuid
from pathlib import Path

import pytest

from support import until

# Prints 0, 1 or 2 for each file: whether it can be read, and written.
PROBE = """
exec 2>/dev/null
for file; do
  if true >>"$file"; then printf 2; elif true <"$file"; then printf 1; else printf 0; fi
done
"""
ACCESS = {"deny": "0", "read_only": "1", "read_write": "2"}


def shell(machine, script, *arguments, **sandbox):
    command = ("sandbox", "--", "sh", "-c", script, "sh", *arguments)
    done = machine.cli("-c", f"sandbox={json.dumps(sandbox)}", *command)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("padding", [0, 40], ids=["few-rules", "many-rules"])
@pytest.mark.parametrize("baseline", ["host", "minimal"])
def test_the_kernel_does_what_generated_policies_say(machine, baseline, padding):
    names = [parts for depth in (1, 2, 3) for parts in itertools.product("ab", repeat=depth)]
    directories = [machine.outside.joinpath(*parts) for parts in names]
    files = [machine.file(directory / "file") for directory in directories]
    others = [str(machine.file(f"padding/{number}")) for number in range(padding)]
    choose = random.Random(padding)
    for _ in range(12):
        rules = {
            path: choose.choice(list(ACCESS)) for path in choose.sample(directories + files, 8)
        }
        filesystem = {key: [str(path) for path in rules if rules[path] == key] for key in ACCESS}
        filesystem["deny"] += others
        rules[Path("/")] = "read_only" if baseline == "host" else "deny"
        nearest = [next(p for p in (file, *file.parents) if p in rules) for file in files]
        answer = shell(machine, PROBE, *files, filesystem={**filesystem, "baseline": baseline})
        assert answer == "".join(ACCESS[rules[path]] for path in nearest), filesystem


def test_a_thousand_rules_are_all_in_force_before_code_runs(machine):
    files = [machine.file(f"d/{number}") for number in range(1000)]
    filesystem = {key: [f"d/{n}" for n in range(int(ACCESS[key]), 1000, 3)] for key in ACCESS}
    assert shell(machine, PROBE, *files, filesystem=filesystem) == ("012" * 334)[:1000]


@pytest.mark.parametrize("padding", [0, 40], ids=["few-rules", "many-rules"])
def test_the_minimal_baseline_has_a_private_tmp_that_still_shows_grants(machine, padding):
    host = Path(machine.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
    for name in ("read/file", "write/file", "unlisted"):
        machine.file(host / name)
    filesystem = {
        "baseline": "minimal",
        "read_only": [f"{host}/read"],
        "read_write": [f"{host}/write"],
        "deny": [str(machine.file(f"padding/{number}")) for number in range(padding)],
    }
    own = f"{host}.own"
    script = f"test ! -e {host}/unlisted || exit 1; {PROBE}"
    files = (own, host / "read/file", host / "write/file")
    assert shell(machine, script, *files, filesystem=filesystem) == "212"
    assert not os.path.exists(own)


def test_python_and_r_start_in_their_temporary_directory_with_a_home_in_tmp(machine):
    sandbox = {"temporary_working_directory": True, "filesystem": {"baseline": "minimal"}}
    client = machine.serve(sandbox=sandbox, environment={"HOME": "/tmp"})
    client.python("import os; os.getcwd() == os.environ['TMPDIR']").has("True")
    client.python("from pathlib import Path; (Path.home() / 'note').write_text('at home')").ok()
    client.python("Path('note').write_text('here')").ok()
    client.r("scan('~/note', '', sep = ';'); scan('note', '')").ok().has("at home", "here")
    assert not list(machine.project.iterdir())


@pytest.mark.parametrize("abi", ["", "8"], ids=["this-kernel", "landlock-8"])
def test_an_inherited_proc_gives_nothing_away_and_sockets_work(machine, abi):
    machine.env |= {"SANDCELL_MAX_LANDLOCK_ABI": abi}
    secret = machine.file("secret")
    server = machine.enter_context(socket.socket(socket.AF_UNIX))
    server.bind(str(machine.outside / "host.sock"))
    server.listen()
    # The neighbour is the container's shell, which has the sandbox's uid and holds the secret open.
    code = f"""
import os, socket, sys, threading
def outcome(action, *arguments):
    try:
        action(*arguments)
        return 'ok'
    except PermissionError:
        return 'refused'
neighbour = '/proc/' + sys.argv[1]
print(os.readlink('/proc/self') != str(os.getpid()))
for name in 'environ', 'mem', 'fd/7', 'cwd/secret', 'root' + {str(secret)!r}:
    print(outcome(open, neighbour + '/' + name))
print(outcome(socket.socket(socket.AF_UNIX).connect, '../outside/host.sock'))
tcp = socket.create_server(('127.0.0.1', 0))
dial = lambda: print(outcome(socket.create_connection, tcp.getsockname()))
thread = threading.Thread(target=dial)
thread.start(), thread.join()
own = socket.create_server('own.sock', family=socket.AF_UNIX)
print(outcome(socket.socket(socket.AF_UNIX).connect, 'own.sock'))
"""
    container = ["bwrap", "--dev-bind", "/", "/", "--unshare-user"]
    container += ["--ro-bind", "/dev/null", "/proc/version"]
    neighbour = ["sh", "-c", 'exec 7<secret; "$@" $$; exit $?', "sh"]
    rules = "sandbox={profile: workspace, filesystem: {deny: [secret]}}"
    sandbox = ["-c", rules, "sandbox", "--", "python3", "-c", code]
    done = machine.cli(*sandbox, wrapper=[*container, *neighbour])
    assert done.stdout.split() == ["True", *["refused"] * 6, "ok", "ok"], done.stderr


def test_runtime_files_of_other_builds_are_swept_unless_in_use(machine):
    client = machine.serve()
    ours = Path(client.python("import _sandcell; print(_sandcell.__path__[0])").text.strip())
    runtimes = next(parent for parent in ours.parents if parent.name == "runtime")
    # Made elsewhere and moved in, since any other test's server may sweep at any moment.
    unused, used = (runtimes / uuid.uuid4().hex for _ in range(2))
    machine.file("unused/worker.py"), machine.file("used/worker.py")
    lock = os.open(machine.project / "used", os.O_RDONLY)
    machine.callback(os.close, lock)
    fcntl.flock(lock, fcntl.LOCK_SH)
    (machine.project / "used").rename(used)
    (machine.project / "unused").rename(unused)
    assert machine.cli("sandbox", "--", "true").returncode == 0
    until(lambda: not unused.exists(), "the sweep")
    assert (used / "worker.py").exists()
    assert ours.exists()


def test_no_hard_link_can_be_made_to_a_protected_file(machine):
    for name in ("secret", "raw", "data/raw", "open"):
        machine.file(name)
    script = 'for file; do ln "$file" alias 2>/dev/null && rm alias && echo "$file"; done; true'
    filesystem = {"read_write": ["."], "deny": ["secret"], "read_only": ["raw", "data"]}
    files = ("secret", "raw", "data/raw", "open")
    assert shell(machine, script, *files, filesystem=filesystem) == "open\n"
