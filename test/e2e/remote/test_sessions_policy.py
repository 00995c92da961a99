"""The policy of a session over HTTP: stricter defaults, which Codex can only narrow."""

import os

import pytest

from support import TRANSPORTS, codex


def test_by_default_code_sees_neither_home_nor_secrets(machine):
    machine.env["SERVICE_API_KEY"] = "fake"
    note = machine.file(machine.home / "note")
    client = machine.listen().client()
    assert client.can_read(machine.file("data.csv"))
    assert not client.can_read(note) and not client.can_write("data.csv")
    client.python("'SERVICE_API_KEY' in os.environ").has("False")


def test_secrets_stay_hidden_when_the_operator_shows_the_host(machine):
    machine.env |= {"SERVICE_API_KEY": "fake", "COLOUR": "red"}
    note, key = machine.file(machine.home / "note"), machine.file(machine.home / ".ssh/id_rsa")
    client = machine.listen(sandbox={"filesystem": {"baseline": "host"}}).client()
    assert client.can_read(note) and not client.can_read(key)
    client.python("'SERVICE_API_KEY' in os.environ, 'COLOUR' in os.environ").has("(False, True)")


def test_the_default_memory_limit_is_a_quarter_of_the_machine(machine):
    quarter = os.sysconf("SC_PHYS_PAGES") // 4 * os.sysconf("SC_PAGESIZE") >> 20
    machine.listen()
    assert f"each session may use {quarter} MiB" in machine.log_text()
    machine.listen(sandbox={"limits": {"memory": "123MiB"}})
    assert "each session may use 123 MiB" in machine.log_text()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_an_access_needs_both_codex_and_the_operator(machine, transport):
    hidden, shown = machine.file("hidden"), machine.file("both/data.csv")
    meta = codex.managed(
        machine.project,
        codex.entry(shown.parent, "write"),
        codex.entry(machine.outside, "write"),
        codex.entry(hidden, "deny"),
    )
    endpoint = machine.listen("--workspace", machine.project)
    client = endpoint.client(transport)
    assert client.can_write(shown, meta=meta)
    assert not client.can_write("operator-only", meta=meta)
    assert not client.can_read(hidden, meta=meta)
    assert not client.can_write(machine.outside / "codex-only", meta=meta)
    assert endpoint.client(transport).can_read(hidden)


def test_full_access_from_codex_widens_nothing(machine):
    client, meta = machine.listen().client(), codex.full_access(machine.project)
    assert client.can_read(machine.file("data.csv"), meta=meta)
    assert not client.can_write("data.csv", meta=meta)
    assert not client.can_read(machine.file(machine.home / "note"), meta=meta)


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_joining_with_different_permissions_is_refused(machine, transport):
    endpoint = machine.listen()
    narrow, wide = codex.managed(machine.project), codex.full_access(machine.project)
    endpoint.client(transport).python("x = 6", session="team", meta=narrow).ok()
    for other in (wide, None):
        refused = endpoint.client(transport).python("x = 0", session="team", meta=other)
        refused.fails().has("different client permissions")
    endpoint.client(transport).python("x * 7", session="team", meta=narrow).has("42")
