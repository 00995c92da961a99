"""Config files as people save them, in each format."""

import os

import pytest

from support.settings import CONFIG, refusal, resolved

YAML = "sandbox:\n  filesystem:\n    deny: [é]\n"
JSON = '{\n\t"sandbox": {"filesystem": {"deny": ["\\u00e9"]}}\n}\n'
WANTED = {"sandbox": {"filesystem": {"deny": ["é"]}}}

TOML_DEFAULTS = {
    "inherit_environment": False,
    "environment": {"HOME": "/tmp", "PATH": "/usr/local/bin:/usr/bin:/bin"},
    "sandbox": {
        "temporary_working_directory": True,
        "filesystem": {"baseline": "minimal"},
        "limits": {"cell_seconds": 300},
    },
}


def save(machine, name, content):
    machine.file(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return "--config-file", name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom-crlf.yaml", "\ufeff" + YAML.replace("\n", "\r\n")),
        ("cr.yaml", YAML.replace("\n", "\r")),
        ("markers.yml", f"%YAML 1.2\n---\n{YAML}...\n\n"),
        ("empty-second-document.yaml", f"{YAML}---\n"),
        ("lone-path.yaml", YAML.replace("[é]", "é").rstrip()),
        ("latin-1-comment.yaml", b"# caf\xe9\n" + YAML.encode()),
        ("json-inside.yaml", JSON),
        ("bom.json", "\ufeff" + JSON),
        ("editor.JSON", '// mine\n{"$schema": "schema.json",' + JSON[1:]),
    ],
)
def test_a_file_loads_as_meant(machine, name, content):
    assert resolved(machine, *save(machine, name, content)) == WANTED


@pytest.mark.parametrize("content", ["", "\n\n", "# nothing yet", "---\n", "sandbox:\n  # a: b\n"])
def test_a_file_with_nothing_in_it_changes_nothing(machine, content):
    machine.file(CONFIG, content)
    assert resolved(machine) == {}


def test_anchors_and_merge_keys_are_expanded(machine):
    machine.file(
        CONFIG,
        "tool:\n  parameters:\n"
        "    r: &off {enabled: no, description: &text shared}\n"
        "    stdin: {description: own, <<: *off}\n"
        "  description: *text\n",
    )
    assert resolved(machine)["tool"] == {
        "description": "shared",
        "parameters": {
            "r": {"enabled": False, "description": "shared"},
            "stdin": {"enabled": False, "description": "own"},
        },
    }


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "latin-1"])
def test_another_encoding_is_refused_with_the_fix(machine, encoding):
    assert "Save it as UTF-8" in refusal(machine, *save(machine, "c.yaml", YAML.encode(encoding)))


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
TOO_MUCH = {
    "long.yaml": ("#" * 2**20 + "\n", "1 MiB"),
    "aliases.yaml": (BOMB.replace("x", "x" * 100), "1 MiB"),
    "cycle.yaml": ("a: &a [*a]", "128 levels"),
    "deep.yaml": ("a: " + "[" * 10_000, "128 levels"),
    "deep.json": ("[" * 10_000 + "]" * 10_000, "128 levels"),
    "deep.toml": ("a = " + "[" * 200 + "]" * 200, "128 levels"),
    "dotted.toml": ("a." * 100_000 + "a = 1", "128 levels"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_a_file_past_a_size_limit_is_refused(machine, name):
    content, limit = TOO_MUCH[name]
    assert limit in refusal(machine, *save(machine, name, content))


def test_a_file_at_the_size_limit_loads(machine):
    assert resolved(machine, *save(machine, "c.yaml", YAML.encode().ljust(2**20, b"#"))) == WANTED


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "not a regular file"),
        (os.mkdir, "a directory"),
        (lambda path: path.symlink_to("gone"), "a link to a file that is gone"),
        (lambda path: path.symlink_to(path), "cannot be read"),
    ],
)
def test_something_else_in_the_place_of_a_file_is_refused(machine, make, cause):
    path = machine.project / CONFIG
    path.parent.mkdir(parents=True)
    make(path)
    assert f"{CONFIG}: {cause}" in refusal(machine)
    assert resolved(machine, "--no-project-config") == {}


def test_a_named_file_must_exist(machine):
    assert "gone.yaml: no such file" in refusal(machine, "--config-file", "gone.yaml")


@pytest.mark.parametrize("content", ["", "\ufeff[sandbox]\r\nenabled = true\r\n"])
def test_toml_has_defaults_of_its_own(machine, content):
    assert resolved(machine, *save(machine, "s.toml", content)) == TOML_DEFAULTS


def test_toml_keys_become_the_usual_ones(machine):
    content = """
        environment = {HOME = "/elsewhere"}
        [sandbox]
        allowed_read_paths = ["/data"]
        allowed_write_paths = "out"
        network_policy = "limited"
        allowed_domains = ["example.org"]
        timeout_seconds = 2.5
        hide_secrets = true
    """
    settings = resolved(machine, *save(machine, "s.toml", content))
    assert settings["environment"] == {**TOML_DEFAULTS["environment"], "HOME": "/elsewhere"}
    assert settings["sandbox"] == {
        "temporary_working_directory": True,
        "filesystem": {"baseline": "minimal", "read_only": ["/data"], "read_write": ["out"]},
        "network": {"proxy": {"domains": {"allow": ["example.org"]}}},
        "limits": {"cell_seconds": 2.5},
        "hide_secrets": True,
    }


@pytest.mark.parametrize(("policy", "network"), [("none", "restricted"), ("full", "enabled")])
def test_a_toml_network_policy_selects_the_network(machine, policy, network):
    flags = save(machine, "s.toml", f'[sandbox]\nnetwork_policy = "{policy}"')
    assert resolved(machine, "--full", *flags)["sandbox"]["network"] == network


def test_only_toml_can_turn_the_sandbox_off(machine):
    target = machine.outside / "made"
    for enabled in ("true", "false"):
        flags = save(machine, "s.toml", f"[sandbox]\nenabled = {enabled}")
        machine.cli("sandbox", *flags, "--", "touch", target)
        assert target.exists() == (enabled == "false")
    assert "--no-sandbox" in machine.cli("config", "resolve", *flags).stderr
    assert 'unknown key "enabled"' in refusal(machine, "-c", "sandbox.enabled=false")
