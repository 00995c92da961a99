"""File rules hold while the host changes the paths that they name."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support import StdioClient, until

WORKSPACE = {"profile": "workspace"}
# Enough rules that the mounts are made after bubblewrap instead of by it.
MANY = [f"padding/{number}" for number in range(40)]


def can(client, code):
    cell = f"import os\ntry:\n    {code}\n    print('yes')\nexcept OSError:\n    print('no')"
    answer = client.python(cell).ok().text.split()[0]
    assert answer in ("yes", "no")
    return answer == "yes"


def can_read(client, path):
    return can(client, f"open({str(path)!r}).close()")


def can_write(client, path):
    return can(client, f"open({str(path)!r}, 'a').close()")


def denying(machine, *paths, **sandbox):
    return machine.serve(sandbox={**sandbox, "filesystem": {"deny": list(paths)}})


def save_by_rename(machine, path, text="new"):
    machine.file(f"{path}.new", text).replace(machine.project / path)


@pytest.mark.parametrize("others", [[], MANY], ids=["few-rules", "many-rules"])
@pytest.mark.parametrize("profile", ["read_only", "workspace"])
def test_a_denied_file_stays_denied_when_an_editor_saves_it(machine, profile, others):
    for path in ("token", "open", *others):
        machine.file(path)
    client = denying(machine, "token", *others, profile=profile)
    client.python("kept = 42")
    for _ in range(3):
        assert not can_read(client, "token")
        save_by_rename(machine, "token")
        until(lambda: not can_read(client, "token"), "the mask to come back")
    assert can_read(client, "open")
    client.python("kept").has("42")


def test_a_read_only_file_stays_so_and_shows_what_was_saved(machine):
    machine.file("raw.csv")
    client = machine.serve(sandbox={**WORKSPACE, "filesystem": {"read_only": ["raw.csv"]}})
    assert not can_write(client, "raw.csv")
    save_by_rename(machine, "raw.csv", "second")
    until(lambda: not can_write(client, "raw.csv"), "the mount to come back")
    client.python("open('raw.csv').read()").has("second")
    assert can_write(client, "other.csv")


def test_placeholders_come_back_after_git_clean(machine):
    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=machine.project, env=machine.env, check=True)

    git("init", "-q")
    client = machine.serve(sandbox=WORKSPACE)
    assert not can(client, "os.makedirs('.agents/console')")
    git("clean", "-fdq")
    read_only = "os.path.isdir('.agents') and bool(os.statvfs('.agents').f_flag & os.ST_RDONLY)"
    until(lambda: "True" in client.python(read_only).text, "the placeholder to come back")
    assert not can(client, "os.makedirs('.agents/console')")
    assert can(client, "os.makedirs('output')")


@pytest.mark.parametrize("secret", [".netrc", ".ssh/key", ".config/tool/keys/key"])
def test_a_denied_path_that_appears_under_a_read_only_parent_is_hidden(machine, secret):
    client = denying(machine, "~/.netrc", "~/.ssh", "~/.config/tool/keys")
    client.python("1")
    path, other = machine.file(machine.home / secret), machine.file(machine.home / ".config/open")
    until(lambda: not can_read(client, path), "the new path to be hidden")
    assert can_read(client, other)


def test_our_state_is_hidden_again_when_it_is_made_anew(machine):
    machine.env["XDG_STATE_HOME"] = str(machine.outside)
    client = machine.serve()
    client.python("1")
    (machine.outside / "sandcell").rename(machine.outside / "old")
    token = machine.file(machine.outside / "sandcell/token")
    until(lambda: not can_read(client, token), "the state directory to be hidden")


def test_rules_beneath_a_replaced_ancestor_are_all_put_back(machine):
    for tree in ("first", "second"):
        for name in ("secrets/key", "secrets/public/note", "open"):
            machine.file(machine.outside / tree / name, tree)
    live = (machine.outside / "first").rename(machine.outside / "live")
    rules = {"deny": [f"{live}/secrets"], "read_only": [f"{live}/secrets/public"]}
    client = machine.serve(sandbox={"filesystem": rules})
    client.python("1")
    live.rename(machine.outside / "first")
    (machine.outside / "second").rename(live)
    until(lambda: not can_read(client, live / "secrets/key"), "the mask to come back")
    until(lambda: can_read(client, live / "secrets/public/note"), "the exception to come back")
    client.python(f"open('{live}/secrets/public/note').read()").has("second")
    until(lambda: not can(client, f"os.chmod('{live}/secrets', 0o700)"), "the mask to be sealed")


def test_the_parent_of_a_protected_path_is_pinned_again(machine):
    machine.file("a/key")
    client = denying(machine, "a/key", **WORKSPACE)
    client.python("1")
    (machine.project / "a").rename(machine.project / "old")
    until((machine.project / "a/key").is_dir, "a placeholder")
    until(lambda: not can(client, "os.listdir('a/key')"), "the mask to come back")
    assert not can(client, "os.rename('a', 'b')")
    assert can_write(client, "a/other")


def test_a_granted_file_in_a_denied_directory_follows_a_save(machine):
    machine.file("secrets/key"), machine.file("secrets/note", "first")
    rules = {"deny": ["secrets"], "read_only": ["secrets/note"]}
    client = machine.serve(sandbox={"filesystem": rules})
    client.python("open('secrets/note').read()").has("first")
    save_by_rename(machine, "secrets/note", "second")
    until(lambda: "second" in client.python("open('secrets/note').read()").text, "the new text")
    assert not can_read(client, "secrets/key")


def test_a_protected_link_that_the_host_removes_cannot_be_made_again(machine):
    machine.file("shared/config")
    link = machine.project / ".agents"
    link.symlink_to("shared")
    client = machine.serve(sandbox=WORKSPACE)
    assert not can(client, "os.remove('.agents')")
    link.unlink()
    until(link.is_dir, "a placeholder")
    until(lambda: not can(client, "os.listdir('.agents')"), "the mount")
    assert not can(client, "os.rmdir('.agents')")


def test_a_denied_path_that_becomes_a_link_stops_the_session(machine):
    machine.file("token")
    client = denying(machine, "token")
    client.python("1").has("1")
    client.send(python="import signal; signal.pause()", timeout_ms=0)
    (machine.project / "link").symlink_to(machine.file("elsewhere"))
    (machine.project / "link").replace(machine.project / "token")
    client.send(timeout_ms=100_000).has("could not be upheld", "token", "now a symbolic link")


def test_a_change_is_not_lost_when_the_event_queue_overflows(machine):
    machine.file("token"), machine.file("noise")
    process = machine.spawn(sandbox={"filesystem": {"deny": ["token"]}})
    client = StdioClient(process).initialize()
    assert not can_read(client, "token")
    capacity = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    process.send_signal(signal.SIGSTOP)
    try:
        for _ in range(capacity // 4 + 100):  # Each rename is two events.
            (machine.project / "noise").rename(machine.project / "other")
            (machine.project / "other").rename(machine.project / "noise")
        save_by_rename(machine, "token")
    finally:
        process.send_signal(signal.SIGCONT)
    until(lambda: not can_read(client, "token"), "the mask to come back")


def test_all_sessions_share_one_inotify_instance_and_all_are_repaired(machine):
    machine.file("token")
    process = machine.spawn(sandbox={"filesystem": {"deny": ["token"]}})
    client = StdioClient(process).initialize()
    sessions = ["one", "two", "three"]

    def is_refused(session):
        return "PermissionError" in client.python("open('token').close()", session=session).text

    assert all(map(is_refused, sessions))
    save_by_rename(machine, "token")
    until(lambda: all(map(is_refused, sessions)), "every mask to come back")

    def inotify_descriptors():
        with suppress(FileNotFoundError):
            links = [os.readlink(fd) for fd in Path(f"/proc/{process.pid}/fd").iterdir()]
            return links.count("anon_inode:inotify")

    until(lambda: inotify_descriptors() == 2, "one instance, and the event loop's copy of it")
