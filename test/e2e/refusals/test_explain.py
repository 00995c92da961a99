"""`sandcell explain`."""

import json

import pytest

PROJECT_FILE = ".agents/console/config.yaml"
RULES = """\
sandbox:
  profile: workspace
  hide_secrets: true
  filesystem:
    read_only: [data]
    deny: [secrets]
"""
QUESTIONS = (
    "write out.csv",
    "write data/raw.csv",
    "write .git/config",
    "write ../outside/new/file",
    "write /dev/null",
    "read link",
    "read ~/.ssh/id_ed25519",
    "read ~/.local/state/sandcell/token",
    "read /etc/hosts",
    "read /dev/kvm",
    "connect Example.com.",
    "connect ~/service.sock",
)


def test_each_answer_gives_the_rule_and_its_source(machine, snapshot):
    machine.file(PROJECT_FILE, RULES)
    for name in ("data/raw.csv", "secrets/key", machine.home / ".ssh/id_ed25519"):
        machine.file(name)
    (machine.project / "link").symlink_to("secrets/key")
    text = ""
    for question in QUESTIONS:
        done = machine.cli("explain", *question.split())
        assert done.returncode == (0 if done.stdout.startswith("allowed") else 1), done
        text += f"$ {question}\n{done.stdout}"
    snapshot("answers.txt", text.replace(str(machine.root), "ROOT"))


def test_a_flag_is_named_as_the_source(machine):
    assert machine.cli("explain", "write", "x").returncode == 1
    done = machine.cli("explain", "write", "x", "--writable-root", ".")
    assert done.returncode == 0
    assert "--writable-root" in done.stdout


@pytest.mark.parametrize(
    ("host", "status", "rule"),
    [
        ("a.b.example.org", 0, "*.example.org in"),
        ("BAD.example.org.", 1, "domains.deny"),
        ("example.org", 1, "domains.allow"),
        ("0x7f.1", 0, "127.0.0.1 in"),
    ],
)
def test_proxy_rules_decide_a_host(machine, host, status, rule):
    domains = {"allow": ["*.example.org", "127.0.0.1"], "deny": ["bad.example.org"]}
    setting = f"sandbox.network.proxy.domains={json.dumps(domains)}"
    done = machine.cli("explain", "connect", host, "-c", setting)
    assert done.returncode == status
    assert rule in done.stdout


@pytest.mark.parametrize("question", [("connect", "https://example.com"), ("read", "")])
def test_a_bad_target_is_a_usage_error(machine, question):
    done = machine.cli("explain", *question)
    assert (done.returncode, done.stdout) == (2, "")


def test_it_says_when_the_answer_is_not_the_whole_story(machine):
    assert "sandbox is off" in machine.cli("explain", "write", "x", "--no-sandbox").stdout
    inherited = machine.cli("explain", "write", "x", "-c", "sandbox.profile=inherit_codex")
    assert "fallback" in inherited.stdout
    machine.file(PROJECT_FILE, "sandbox: {network: enabled}\n")
    untrusted = machine.cli("explain", "connect", "example.com", "--require-trust")
    assert untrusted.returncode == 0
    assert "config trust" in untrusted.stdout


def test_the_workspace_profile_is_not_suggested_where_it_would_not_help(machine):
    assert "profile=workspace" in machine.cli("explain", "write", "x").stdout
    machine.project = machine.home
    assert "filesystem.read_write" in machine.cli("explain", "write", "x").stdout


def test_the_minimal_baseline_has_a_tmp_of_its_own(machine):
    minimal = ("-c", "sandbox.filesystem.baseline=minimal")
    assert machine.cli("explain", "write", "/tmp/x", *minimal).returncode == 0
    assert machine.cli("explain", "read", "/tmp/x", *minimal).returncode == 1
