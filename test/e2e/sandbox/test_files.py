"""What sandboxed code can read and write."""

import pytest

METADATA = [".git", ".agents", ".codex", ".aws"]


def shell(machine, script, *options):
    """Run a script in the sandbox, and make sure that the sandbox itself started."""
    result = machine.cli(*options, "sandbox", "--", "sh", "-c", f"echo started; {script}")
    assert result.stdout.startswith("started\n"), result.stderr
    result.stdout = result.stdout.removeprefix("started\n")
    return result


def can(machine, script, *options):
    return shell(machine, script, *options).returncode == 0


def can_in_project(machine, script):
    return can(machine, script, "--writable-root", ".")


def test_the_host_can_be_read_but_not_written(machine):
    data = machine.file("data.csv", "a,b")
    assert shell(machine, "cat data.csv").stdout == "a,b"
    for script in ("echo x > data.csv", "rm data.csv", "chmod 600 data.csv", "touch ~/new"):
        assert not can(machine, script), script
    assert data.read_text() == "a,b"


def test_a_writable_root_allows_writes_beneath_it_only(machine):
    assert can_in_project(machine, "mkdir out && echo x > out/a && mv out/a b")
    assert not can_in_project(machine, "touch ../outside/new")
    assert (machine.project / "b").read_text() == "x\n"


def test_a_single_file_can_be_a_writable_root(machine):
    machine.file("log.txt")
    assert can(machine, "echo x >> log.txt", "--writable-root", "log.txt")
    assert not can(machine, "touch other", "--writable-root", "log.txt")


def test_an_absent_writable_root_is_skipped_with_a_warning(machine):
    result = shell(machine, "mkdir out", "--writable-root", "out")
    assert result.returncode != 0
    assert '"out" is skipped: it does not exist' in result.stderr


def test_a_link_does_not_carry_writes_out_of_a_root(machine):
    assert not can_in_project(machine, "ln -s ../outside door && touch door/new")
    assert (machine.project / "door").is_symlink()


@pytest.mark.parametrize("name", METADATA)
def test_metadata_can_be_read_but_not_changed(machine, name):
    machine.file(f"{name}/config")
    assert can_in_project(machine, f"cat {name}/config")
    for script in (f"echo x > {name}/config", f"mv {name} old", f"ln {name}/config alias"):
        assert not can_in_project(machine, script), script


@pytest.mark.parametrize("name", METADATA)
def test_absent_metadata_cannot_be_created_and_leaves_no_trace(machine, name):
    assert not can_in_project(machine, f"rmdir {name}; mkdir -p {name}/hooks")
    assert list(machine.project.iterdir()) == []


def test_an_explicit_grant_opens_metadata(machine):
    machine.file(".git/config")
    assert can(machine, "echo x > .git/config", "--writable-root", ".", "--writable-root", ".git")


def test_the_target_of_a_git_file_cannot_be_changed_or_moved_with_its_parent(machine):
    machine.file(".git", "gitdir: store/repository\n")
    machine.file("store/repository/config")
    assert can_in_project(machine, "touch store/other")
    for script in ("echo x > .git", "echo x > store/repository/config", "mv store moved"):
        assert not can_in_project(machine, script), script


def test_metadata_that_is_a_link_cannot_be_replaced(machine):
    machine.file("shared/config")
    (machine.project / ".agents").symlink_to("shared")
    assert can_in_project(machine, "cat .agents/config && touch other")
    for script in ("rm .agents", "mv .agents old", "ln -sfn . .agents", "touch .agents/new"):
        assert not can_in_project(machine, script), script


def test_a_link_planted_for_the_next_launch_grants_nothing(machine):
    options = ("--writable-root", ".", "--writable-root", "out")
    assert can(machine, "ln -s ../outside out", *options)
    result = shell(machine, "touch out/new", *options)
    assert result.returncode != 0
    assert "could have made the link" in result.stderr


def test_a_bwrap_in_the_project_is_never_run(machine):
    machine.file("bin/bwrap", "#!/bin/sh\necho planted\n").chmod(0o755)
    machine.env["PATH"] = f"{machine.project}/bin:{machine.env['PATH']}"
    assert shell(machine, "echo real").stdout == "real\n"


def test_devices_and_shared_memory_are_private(machine):
    name = f"/dev/shm/{machine.root.name}"
    assert can(machine, f"echo x > /dev/null && head -c1 /dev/zero > {name}")
    assert not can(machine, f"test -e {name}")
    assert not can(machine, "touch /dev/new")


def test_proc_can_be_read_but_not_written(machine):
    assert can(machine, "cat /proc/self/comm")
    assert not can(machine, "echo name > /proc/self/comm")


def test_the_policy_holds_in_a_container_that_forbids_a_fresh_proc(machine):
    container = ["bwrap", "--unshare-user", "--dev-bind", "/", "/"]
    container += ["--ro-bind", "/dev/null", "/proc/version"]
    script = 'cat /proc/self/comm; touch "$TMPDIR/new" && echo allowed; touch new || echo refused'
    result = machine.cli("sandbox", "--", "sh", "-c", script, wrapper=container)
    assert result.stdout.split() == ["cat", "allowed", "refused"], result.stderr


def test_our_state_is_hidden_even_beneath_a_writable_root(machine):
    token = machine.file(machine.home / ".local/state/sandcell/token", "fake")
    options = ("--writable-root", "~", "--writable-root", token)
    assert can(machine, "touch ~/.local/state/other", *options)
    assert not can(machine, f"cat {token}", *options)
    assert not can(machine, "mv ~/.local ~/moved", *options)


def test_without_the_sandbox_the_host_can_be_written(machine):
    assert can(machine, "touch new", "--no-sandbox")
