"""A mistake in the settings is reported with its place, its cause and its fix."""

import pytest

from support.settings import CONFIG, refusal

BAD_FILES = [
    ("c.yaml", "sandbox:\n  filesystem:\n    read_wirte: [.]\n"),
    ("c.yaml", "sandbox:\nprofile: workspace\n"),
    ("c.yaml", "sandbox.profile: workspace\n"),
    ("c.yaml", "sandbox: {linux_backend: landlock}\n"),
    ("c.yaml", "sandbox:\n  profile: workspce\n"),
    ("c.yaml", "sandbox: {profile: workspace}\nsandbox: {}\n"),
    ("c.yaml", "sandbox:\n  filesystem:\n    deny:\n      - a\n      - [b]\n"),
    ("c.yaml", "sandbox:\n  filesystem:\n    deny: ~\n"),
    ("c.yaml", "sandbox:\n  filesystem:\n    deny: [~]\n"),
    ("c.yaml", "sandbox:\n\tprofile: workspace\n"),
    ("c.yaml", "sandbox:\n    profile: workspace\n  hide_secrets: true\n"),
    ("c.yaml", "  languages: [r]\nsandbox: {hide_secrets: true}\n"),
    ("c.yaml", 'tool:\n  description: "unclosed\nsandbox: {hide_secrets: true}\n'),
    ("c.yaml", "languages: [r]\n---\nsandbox: {hide_secrets: true}\n"),
    ("c.yaml", "environment: {A: !env B}\n"),
    ("c.yaml", "languages: [r]\n\x04\n"),
    ("c.yaml", "sandbox:\n  filesystem:\n    deny:\n      -\u00a0secrets\n"),
    ("c.yaml", "sandbox: {filesystem: {deny: \u201csecrets\u201d}}\n"),
    ("c.yaml", "```yaml\nlanguages: [r]\n```\n"),
    ("c.yaml", ",\n"),
    ("c.yaml", "- sandbox\n"),
    ("c.conf", "enabled = true\n"),
    ("c.json", '{\n"output": {\n"max_image": 1\n}}\n'),
    ("c.json", '{"r": "a",\n"r": "b"}\n'),
    ("c.json", '{"r": "a",\n}\n'),
    ("c.toml", "[sandbox]\ntimeout_second = 5\n"),
    ("c.toml", "[sandbox]\nenabled = true\nenabled = false\n"),
    ("c.toml", '[sandbox]\nnetwork_policy = "limted"\n'),
    ("c.toml", '[sandbox]\nallowed_domains = ["example.org"]\n'),
    ("c.toml", '[sandbox]\nnetwork = "enabled"\nnetwork_policy = "none"\n'),
]

PROXY = "sandbox.network.proxy"
BAD_FLAGS = [
    "sandbox.profile",
    "sandbox..profile=workspace",
    "sandbox.profile=[",
    "sandbox.profile={inherit_codex: {fallback: inherit_codex}}",
    "sandbox.profile={}",
    "sandbox.hide_secrets=ture",
    "sandbox.filesystem.deny=",
    "sandbox.limits.memory=512",
    "sandbox.limits.memory=lots",
    "sandbox.limits.processes=1.5",
    "sandbox.limits.cell_seconds=0",
    "sandbox.publish_ports=[65536]",
    "sandbox.network.sockets.unix_sockets=[relative]",
    f"{PROXY}={{mode: limited, socks5: disabled}}",
    f"{PROXY}.domains.allow=*.example.org",
    f"{PROXY}.http_rules={{path: /v1}}",
    f"{PROXY}.http_rules={{host: example.org, path: v1}}",
    f"{PROXY}.http_rules={{host: example.org, methods: GET POST}}",
    f"{PROXY}.credentials={{host: example.org}}",
    f"{PROXY}.credentials={{host: example.org, env: A, file: b}}",
    f"{PROXY}.credentials={{host: example.org, env: A, header: 'X-Key:'}}",
    f"{PROXY}.credentials={{host: example.org, env: A, header: Host}}",
    f'{PROXY}.credentials={{host: example.org, env: A, prefix: "a\\r\\nb"}}',
    "languages=[]",
    "languages=[R]",
    "python={existing: a, managed: {}}",
    "python={existing: a, version: 3.12}",
    "python.first_available=[{}]",
    "startup.language=r",
    "environment={A=B: c}",
    'environment.A="\\0"',
    "tool.description=Runs: code",
    "tool.parameters.pyton.enabled=false",
    "resolver.sandbox.profile=inherit_codex",
    "custom_tools.t={description: d}",
    "custom_tools.t.python=module",
]


def test_mistakes_in_files_are_explained(machine, snapshot):
    report = []
    for name, text in BAD_FILES:
        machine.file(name, text)
        report.append(f"{text!r}\n{refusal(machine, '--config-file', name)}")
    snapshot("bad-files.txt", "\n".join(report))


def test_mistakes_in_flags_are_explained(machine, snapshot):
    report = [f"{flag}\n{refusal(machine, '-c', flag)}" for flag in BAD_FLAGS]
    snapshot("bad-flags.txt", "\n".join(report))


@pytest.mark.parametrize("pattern", ["https://example.com", "example.com:443", "db[0-9].example"])
def test_a_bad_host_pattern_is_reported_at_its_line(machine, pattern):
    head = "sandbox:\n  network:\n    proxy:\n      domains:\n        deny:\n"
    machine.file(CONFIG, f"{head}          - example.org\n          - {pattern}\n")
    assert f'{CONFIG}:7: "{pattern}" in {PROXY}.domains.deny' in refusal(machine)


@pytest.mark.parametrize("command", [["serve"], ["sandbox", "--", "true"]])
def test_nothing_starts_with_a_mistake_in_the_global_file(machine, command):
    path = machine.file(machine.home / CONFIG, "\nsandbx: {}")
    done = machine.cli(*command)
    assert (done.returncode, done.stdout) == (2, "")
    assert f'{path}:2: unknown key "sandbx". Did you mean "sandbox"?' in done.stderr


def test_a_file_may_state_its_format_and_a_later_one_is_refused(machine):
    machine.file(CONFIG, "version: 1")
    assert machine.cli("config", "resolve").returncode == 0
    machine.file(CONFIG, "version: 2")
    assert "the only format that this sandcell reads" in refusal(machine)
