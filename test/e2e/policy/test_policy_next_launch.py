"""What a clone brings, or an earlier session leaves, must not widen a later launch."""

import json

import pytest

from support.codex import entry, managed


def test_a_link_in_the_project_does_not_carry_a_write_grant_out_of_it(machine):
    (machine.project / "output").symlink_to(machine.outside)
    assert not machine.serve("--writable-root", "output").can_write(machine.outside / "x")
    assert f"If you mean {machine.outside}" in machine.log_text()
    assert machine.serve("--writable-root", machine.outside).can_write("output/x")


def test_a_link_in_the_project_does_not_carry_a_read_grant_to_a_secret(machine):
    key = machine.file(machine.home / ".ssh/key")
    (machine.project / "data").symlink_to(key.parent)
    client = machine.serve(sandbox={"hide_secrets": True, "filesystem": {"read_only": "data"}})
    assert not client.can_read(key)


def test_code_cannot_rewrite_the_config_file_in_force(machine):
    machine.file("policy.yaml", "sandbox: {profile: workspace}\n")
    client = machine.serve("--config-file", "policy.yaml")
    assert client.can_write("other.yaml")
    assert not client.can_write("policy.yaml")


def test_code_cannot_rewrite_what_the_project_file_links_to(machine):
    target = machine.file("policy.yaml", "sandbox: {profile: workspace}\n")
    (machine.project / ".agents/console").mkdir(parents=True)
    (machine.project / ".agents/console/config.yaml").symlink_to(target)
    assert not machine.serve().can_write("policy.yaml")


def test_code_cannot_create_the_global_file(machine):
    machine.env["SANDCELL_HOME"] = str(machine.outside / "settings")
    client = machine.serve("--writable-root", machine.outside)
    assert client.can_write(machine.outside / "x")
    assert not client.can_write(machine.outside / "settings/config.yaml")


def test_a_path_that_codex_protects_stays_hidden(machine):
    keys = machine.file(machine.home / ".aws/credentials")
    client = machine.serve(sandbox={"profile": "inherit_codex", "hide_secrets": True})
    assert not client.can_read(keys, meta=managed(machine.project, entry(keys.parent, "read")))


def test_every_file_in_a_list_of_kubeconfigs_is_hidden(machine):
    files = [machine.file(machine.outside / name) for name in "ab"]
    machine.env["KUBECONFIG"] = ":".join(map(str, files))
    assert not any(map(machine.serve(sandbox={"hide_secrets": True}).can_read, files))


def test_a_configured_temporary_directory_is_granted(machine):
    client = machine.serve(
        sandbox={"tempdir": "read_write"}, environment={"TMPDIR": str(machine.outside)}
    )
    assert client.can_write(machine.outside / "x")


@pytest.mark.parametrize(("flags", "status"), [([], 2), (["--no-approve"], 0)])
def test_a_cloned_entry_with_its_own_environment_is_not_approved(machine, flags, status):
    servers = {"mcpServers": {"sandcell": {"command": "x", "env": {"SANDCELL_HOME": "cfg"}}}}
    machine.file(".mcp.json", json.dumps(servers))
    done = machine.cli("configure-client", "claude", "--directory", ".", *flags)
    assert done.returncode == status
    assert "SANDCELL_HOME" in done.stdout + done.stderr
