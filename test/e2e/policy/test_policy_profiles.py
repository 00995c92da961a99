import json

import pytest

from support import until


def test_the_workspace_is_writable_and_what_steers_a_client_is_not(machine):
    machine.file(".mcp.json", "{}")
    client = machine.serve(sandbox={"profile": "workspace"})
    assert client.can_write("plot.png")
    assert not client.can_write(".mcp.json")
    for name in (".git", ".agents", ".codex", ".aws", ".claude"):
        assert not client.can(f"os.makedirs('{name}/x')"), name
    assert not client.can(f"os.chdir({str(machine.outside)!r}); open('x', 'w')")


@pytest.mark.parametrize("directory", ["home", "root"])
def test_home_and_its_parents_are_too_broad_for_a_workspace(machine, directory):
    machine.project = getattr(machine, directory)
    assert not machine.serve(sandbox={"profile": "workspace"}).can_write("x")
    until(lambda: "stays read-only" in machine.log_text(), "the warning")


@pytest.mark.parametrize(
    ("mode", "host", "own"),
    [("managed", False, True), ("read_write", True, True), ("read_only", False, False)],
)
def test_the_tempdir_mode_decides_which_temporary_directory_is_writable(machine, mode, host, own):
    machine.env["TMPDIR"] = str(machine.outside)
    client = machine.serve(sandbox={"tempdir": mode})
    assert client.can_write(machine.outside / "x") == host
    assert client.can("open(os.environ['TMPDIR'] + '/y', 'w').close()") == own


def test_the_minimal_baseline_shows_the_project_the_interpreters_and_the_listed_paths(machine):
    listed, unlisted = machine.file(machine.outside / "a"), machine.file(machine.outside / "b")
    machine.env["UNRELATED"] = "1"
    files = {"baseline": "minimal", "read_only": str(listed)}
    client = machine.serve(sandbox={"filesystem": files})
    assert client.can_read(machine.file("data.csv"))
    assert client.can_read(listed)
    assert not client.can_read(unlisted)
    assert not client.can_read(machine.file(machine.home / "notes"))
    assert client.can("open(os.path.expanduser('~/x'), 'w').close()")
    client.python("import numpy; 'UNRELATED' in os.environ").has("False")
    client.r("plot(1); 6 * 7").has("42").plots(1)


@pytest.mark.parametrize(("network", "reaches"), [("restricted", False), ("enabled", True)])
def test_the_network_is_closed_or_open_and_files_stay_protected(machine, dial, network, reaches):
    client = machine.serve(sandbox={"network": network})
    assert client.can(dial) == reaches
    assert not client.can_write("x")


def test_turning_the_sandbox_off_is_announced_where_it_drops_a_restriction(machine):
    machine.serve("--no-sandbox").python("1").lacks("[sandbox")
    client = machine.serve("--no-sandbox", sandbox={"hide_secrets": True})
    assert "not enforced" in client.python("1").notice("[sandbox")


def without_user_namespaces(machine):
    """Start later servers in a user namespace that allows no further one."""
    script = machine.file(
        machine.outside / "confined",
        "#!/bin/sh\nexec unshare --map-current-user --keep-caps sh -c "
        "'echo 0 >/proc/sys/user/max_user_namespaces && exec setpriv --ambient-caps=-all "
        f'--inh-caps=-all "$@"\' sh {json.dumps(str(machine.binary))} "$@"\n',
    )
    script.chmod(0o755)
    machine.binary = script


def test_nothing_runs_where_no_sandbox_can_start(machine):
    without_user_namespaces(machine)
    machine.serve().python("open('ran', 'w')").fails().has("could not start")
    assert machine.cli("sandbox", "--", "touch", "ran").returncode == 125
    assert not (machine.project / "ran").exists()


def test_if_unavailable_warn_runs_without_a_sandbox_and_says_so(machine):
    assert not machine.serve(sandbox={"if_unavailable": "warn"}).can_write("x")
    without_user_namespaces(machine)
    client = machine.serve(sandbox={"if_unavailable": "warn"})
    for session in ("a", "b"):
        assert "if_unavailable" in client.python("1", session=session).notice("[sandbox")
    assert client.can_write("x")
    assert "NO SANDBOX" in machine.log_text()
