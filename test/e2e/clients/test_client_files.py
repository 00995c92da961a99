"""However a client's file is written, only our entry changes."""

import json
import tomllib

import pytest

TOML = {
    "empty": "",
    "comments": '# mine\nmodel = "m"  # why\n\n[mcp_servers.other]\ncommand = "x" # keep\n# end\n',
    "crlf and bom": '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n',
    "dotted keys": 'mcp_servers.other.command = "x"\n[tui]\na = 1\n',
    "inline table": 'mcp_servers = { other = { command = "x}" } } # keep\n',
    "empty inline table": "mcp_servers = {}\n",
    "parent header": '[mcp_servers]\nother = { command = "x" }\n',
    "strings": "a = '''\n[mcp_servers.sandcell]\n'''''\nb = \"\"\"\\\"\"\"\n[x]\"\"\"\nc = ''\n",
    "lists": "a = [\n  [1], # ]\n  {b = 'é'},\n]\n[[c.d]]\ne = 1979-05-27 07:32:00\nf = inf\n",
    "similar names": '[mcp_servers.sandcell2]\na = 1\n["mcp_servers.sandcell"]\nb = 0x10\n',
}

TOML_ENTRIES = {
    "table": '[mcp_servers.sandcell] # a\ncommand = "old" # b\nenv = {A = "1"}\n\n[z]\nk = 1 # c',
    "quoted": "[ 'mcp_servers' . \"sand\\u0063ell\" ]\n'command'='old'\nenv.A='1'\n[z]\nk = 1",
    "sub-table only": '[mcp_servers.sandcell.env]\nA = "1"\n[z]\nk = 1\n',
    "split": '[mcp_servers.sandcell]\nurl = "u"\n[z]\nk = 1\n[mcp_servers.sandcell.env]\nA = "1"',
    "dotted": 'mcp_servers.sandcell.env.A = "1"\nz.k = 1\nmcp_servers.sandcell.args = [\n"x",\n]\n',
    "inline": '[mcp_servers]\nsandcell = { url = "u", env = { A = "1" } }\n[z]\nk = 1\n',
    "nested inline": 'mcp_servers = {sandcell.url = "u", sandcell.env.A = "1"}\nz = {k = 1}\n',
}

JSON = {
    "one line": '{"z":1.10,"big":123456789012345678901234567890,"mcpServers":{"o":{"a":"}\\""}}}',
    "tabs": '{\n\t"z": 1e3,\n\t"mcpServers": {},\n\t"a": ["\\u00e9", "é", [{}]]\n}\n',
    "crlf and bom": '\ufeff{\r\n    "mcpServers": {\r\n        "o": {}\r\n    }\r\n}\r\n',
    "namesake": '{\n  "projects": {"p": {"mcpServers": {"sandcell": 1}}},\n  "mcpServers": {}\n}',
    "half an emoji": '{"history": ["cut \\ud83d", "\\ude00", "\\\\ud83d"], "mcpServers": {}}',
}


def edit(machine, path, *arguments):
    result = machine.cli("configure-client", *arguments)
    assert result.returncode == 0, result.stderr
    return path.read_bytes().decode()


def is_subsequence(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize(
    ("name", "before"),
    [pytest.param("codex", text, id=f"toml {key}") for key, text in TOML.items()]
    + [pytest.param("claude", text, id=f"json {key}") for key, text in JSON.items()],
)
def test_registering_only_adds_and_removing_restores_every_byte(machine, name, before):
    file, parse, key = {
        "codex": (".codex/config.toml", tomllib.loads, "mcp_servers"),
        "claude": (".claude.json", json.loads, "mcpServers"),
    }[name]
    path = machine.file(machine.home / file, before)
    after = edit(machine, path, name)
    tree = parse(after.lstrip("\ufeff"))
    assert tree[key].pop("sandcell")["args"][0] == "serve"
    assert tree == {key: {}} | parse(before.lstrip("\ufeff"))
    assert is_subsequence(before, after)
    assert after.count("\r\n") == (after.count("\n") if "\r\n" in before else 0)
    assert edit(machine, path, name) == after
    assert edit(machine, path, name, "--remove") == before


@pytest.mark.parametrize("before", TOML_ENTRIES.values(), ids=TOML_ENTRIES)
def test_a_codex_entry_in_any_form_is_updated_and_removed(machine, before):
    path = machine.file(machine.home / ".codex/config.toml", before)
    after = edit(machine, path, "codex")
    entry = tomllib.loads(after)["mcp_servers"]["sandcell"]
    assert entry["command"] == str(machine.binary.resolve())
    assert entry["env"] == {"A": "1"}
    assert "url" not in entry
    assert after.count("#") == before.count("#")
    rest = tomllib.loads(edit(machine, path, "codex", "--remove"))
    assert {"mcp_servers": {}} | rest == {"mcp_servers": {}, "z": {"k": 1}}


def test_the_users_own_variables_and_longer_timeout_are_kept(machine):
    before = '[mcp_servers.sandcell]\ntool_timeout_sec = 9e4\nenv_vars = [\n  "MINE", # why\n]\n'
    after = edit(machine, machine.file(machine.home / ".codex/config.toml", before), "codex")
    assert is_subsequence(before, after)
    entry = tomllib.loads(after)["mcp_servers"]["sandcell"]
    assert entry["tool_timeout_sec"] == 9e4
    assert {"MINE", "VIRTUAL_ENV", "CONDA_PREFIX", "R_HOME", "R_LIBS_USER"} < set(entry["env_vars"])


def test_the_environment_of_a_claude_entry_is_kept_and_named_but_not_shown(machine):
    path = machine.file(".mcp.json", '{"mcpServers": {"sandcell": {"env": {"MINE": "hunter2"}}}}')
    said = machine.cli("configure-client", "claude", "--directory", ".", "--no-approve").stdout
    assert json.loads(path.read_text())["mcpServers"]["sandcell"]["env"] == {"MINE": "hunter2"}
    assert "MINE" in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    "before",
    [
        '{\n  "model": "m"\n}\n',
        '{\n  "permissions": {\n    "allow": [\n      "Read"\n    ],\n    "deny": []\n  }\n}\n',
    ],
)
def test_claudes_other_permissions_are_kept(machine, before):
    path = machine.file(machine.home / ".claude/settings.json", before)
    after = edit(machine, path, "claude")
    assert json.loads(after)["permissions"]["allow"][-1] == "mcp__sandcell__send"
    assert after == json.dumps(json.loads(after), indent=2) + "\n"
    assert edit(machine, path, "claude", "--remove") == before


@pytest.mark.parametrize(
    ("name", "file", "text", "cause"),
    [
        ("codex", ".codex/config.toml", "a = 1\n[broken\n", "line 2"),
        ("codex", ".codex/config.toml", "[[mcp_servers]]\n", "mcp_servers should hold keys"),
        ("claude", ".claude.json", '{\n"a": 1,\n}', "line 3"),
        ("claude", ".claude.json", "[]", "object"),
        ("claude", ".claude.json", '{"mcpServers": null}', "mcpServers should hold keys"),
        pytest.param("claude", ".claude.json", "[" * 100_000, "nested", id="deep"),
        ("claude", ".claude/settings.json", "{broken", "line 1"),
        ("claude", ".claude/settings.json", '{"permissions": {"allow": "x"}}', "a list"),
    ],
)
def test_a_file_that_cannot_be_read_stops_every_change(machine, name, file, text, cause):
    path = machine.file(machine.home / file, text)
    result = machine.cli("configure-client", name)
    assert result.returncode == 2
    assert str(path) in result.stderr
    assert cause in result.stderr
    assert [found for found in machine.home.rglob("*") if found.is_file()] == [path]
    assert path.read_text() == text
