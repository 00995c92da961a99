import pytest

from support import MODERN, Reply, until
from support.codex import entry, full_access, managed, state

INHERIT = {"profile": "inherit_codex"}
SHARED = {"profile": {"inherit_codex": {"fallback": "workspace"}}}
CAPABILITIES = {"codex/sandbox-state", "codex/sandbox-state-meta"}


def project_writes(machine):
    return managed(machine.project, entry(machine.project, "write"))


def test_both_capabilities_are_in_both_greetings(machine):
    assert (
        set(machine.serve(sandbox=INHERIT).server["capabilities"]["experimental"]) == CAPABILITIES
    )
    found = machine.connect(sandbox=INHERIT).request("server/discover", {"_meta": MODERN})
    assert set(found["result"]["capabilities"]["experimental"]) == CAPABILITIES


def test_metadata_is_ignored_under_other_profiles(machine):
    client = machine.serve()
    assert not client.server["capabilities"].get("experimental")
    assert not client.can_write("x", meta=full_access(machine.project))


def test_writes_and_denials_are_inherited_and_metadata_stays_protected(machine):
    machine.file("secrets/key")
    client = machine.serve(sandbox=INHERIT)
    meta = managed(
        machine.project, entry(machine.project, "write"), entry(machine.project / "secrets", "deny")
    )
    assert client.can_write("x", meta=meta)
    assert not client.can_read("secrets/key")
    assert not client.can_write(machine.outside / "x")
    assert not client.can("os.makedirs('.codex/x')")


def test_a_project_root_is_the_clients_directory_and_not_ours(machine):
    (machine.outside / "a b/out").mkdir(parents=True)
    root = {"kind": "project_roots", "subpath": "out"}
    client = machine.serve(sandbox=INHERIT)
    meta = managed(machine.outside / "a b", entry(root, "write"))
    assert client.can_write(machine.outside / "a b/out/x", meta=meta)
    assert not client.can_write(machine.outside / "a b/x")
    client.python("os.getcwd()").has(str(machine.project))


def test_a_temporary_directory_is_writable_and_gets_no_placeholders(machine):
    machine.env["TMPDIR"] = str(machine.outside)
    client = machine.serve(sandbox=INHERIT)
    meta = managed(machine.project, entry("tmpdir", "write"))
    assert client.can_write(machine.outside / "x", meta=meta)
    assert [path.name for path in machine.outside.iterdir()] == ["x"]


@pytest.mark.parametrize(
    ("theirs", "ours", "reaches"),
    [
        ("restricted", {}, False),
        ("enabled", {}, True),
        ("enabled", {"network": "restricted"}, False),
        ("restricted", {"network": "enabled"}, True),
    ],
)
def test_the_network_is_inherited_unless_it_is_configured(machine, dial, theirs, ours, reaches):
    client = machine.serve(sandbox={**INHERIT, **ours})
    assert client.can(dial, meta=managed(machine.project, network=theirs)) == reaches


def test_configured_rules_compose_with_inherited_ones(machine):
    machine.file("key")
    client = machine.serve(sandbox={**INHERIT, "filesystem": {"deny": "key"}})
    assert client.can_write("x", meta=project_writes(machine))
    assert not client.can_read("key")


def test_full_access_turns_the_sandbox_off_and_says_what_is_not_enforced(machine):
    machine.file("key")
    client = machine.serve(sandbox={**INHERIT, "filesystem": {"deny": "key"}})
    client.python("1", meta=full_access(machine.project)).has("[policy", "not enforced")
    assert client.can_write(machine.outside / "x")


def test_only_the_first_result_sums_up_the_policy(machine):
    client = machine.serve(sandbox=INHERIT)
    assert "first result" in client.tools()["send"]["description"]
    notice = client.python("1", meta=project_writes(machine)).notice("[policy")
    assert "the working directory" in notice
    client.python("1").lacks("[policy")


def test_the_policy_lasts_through_restarts_and_calls_without_metadata(machine):
    client = machine.serve(sandbox=INHERIT)
    assert client.can_write("x", meta=project_writes(machine))
    assert client.can_write("x", control="restart")
    assert client.can_write("x", session="other")


def test_other_permissions_are_refused_and_other_executables_are_not(machine):
    client = machine.serve(sandbox=INHERIT)
    client.python("1", meta=project_writes(machine)).ok()
    for meta in (full_access(machine.project), state(machine.project, 7)):
        client.python("open('ran', 'w')", meta=meta).fails().has("Reconnect")
    assert not (machine.project / "ran").exists()
    same = {**project_writes(machine)["codex/sandbox-state"], "codexLinuxSandboxExe": "/new"}
    assert client.can_write("x", meta={"codex/sandbox-state-meta": same})


def test_a_cancelled_first_call_fixes_the_policy(machine):
    client = machine.serve(sandbox=INHERIT)
    call = {"name": "send", "arguments": {"python": "1"}}
    client.cancel(client.start("tools/call", {**call, "_meta": managed(machine.project)}))
    later = client.request("tools/call", {**call, "_meta": full_access(machine.project)})
    Reply(later).fails().has("Reconnect")


def test_the_fallback_applies_only_without_usable_metadata(machine):
    assert machine.serve(sandbox=SHARED).can_write("x")
    assert not machine.serve(sandbox=INHERIT).can_write("x")
    assert not machine.serve(sandbox=SHARED).can_write("x", meta=managed(machine.project))
    assert "warning" not in machine.log_text()
    assert machine.cli("sandbox", "-c", f"sandbox={SHARED}", "--", "touch", "y").returncode == 0


@pytest.mark.parametrize(
    "odd",
    [
        {"path": {"type": "glob_pattern", "pattern": "/**/*.env"}, "access": "deny"},
        {"path": {"type": "path", "path": "relative"}, "access": "deny"},
        {"path": {"type": "path", "path": "file://elsewhere/x"}, "access": "deny"},
        {"path": {"type": "path", "path": "file:///a%00b"}, "access": "deny"},
        {"path": {"type": "path", "path": "file:///a%4"}, "access": "deny"},
        entry({"kind": "project_roots", "subpath": "../up"}, "write"),
        entry("a_new_kind", "deny"),
        entry("root", "execute"),
        7,
    ],
)
def test_one_unusable_entry_selects_the_fallback_and_says_so(machine, odd):
    client = machine.serve(sandbox=INHERIT)
    meta = managed(machine.project, entry(machine.project, "write"), odd)
    assert "may be readable" in client.python("1", meta=meta).ok().notice("[policy")
    assert not client.can_write("x", meta=meta)
    until(lambda: "Using the read_only profile" in machine.log_text(), "the warning")
