"""What a project file may do before and after `sandcell config trust`."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import WAIT_SECONDS

PROJECT_FILE = ".agents/console/config.yaml"
OUTSIDE_WRITE = "sandbox: {filesystem: {read_write: [../outside]}}"


def files(text):
    return "sandbox: {filesystem: {" + text + "}}"


def proxy(text):
    return "sandbox: {network: {proxy: {" + text + "}}}"


def flags(defaults):
    return [part for setting in defaults for part in ("--default-config", setting)]


def refusal(machine, *args):
    """Why a launch with these options wants consent, or "" if it does not."""
    # Without a PATH, doctor starts no sandbox.
    done = subprocess.run(
        [machine.binary, "doctor", *args],
        cwd=machine.project,
        env={**machine.env, "PATH": ""},
        capture_output=True,
        text=True,
        timeout=WAIT_SECONDS,
        check=False,
    )
    if found := re.search(r"^FAIL +trust +(.*)", done.stdout, re.MULTILINE):
        return found[1]
    assert re.search(r"^(ok|note) +trust|^ok +config", done.stdout, re.MULTILINE), done.stdout
    return ""


def trust(machine):
    done = machine.cli("config", "trust", "--yes")
    assert done.returncode == 0, done.stderr
    return done.stdout


def store(machine):
    return machine.home / ".local/state/sandcell/trust.json"


@pytest.fixture
def machine(machine):
    for path in ("data/raw/a", ".git/hooks/a", "../outside/sub/a", "../outside/.git/a"):
        machine.file(path)
    machine.file(machine.home / ".ssh/id_ed25519")
    (machine.project / "link").symlink_to(machine.outside)
    machine.env["MY_API_KEY"] = "fake-value"
    return machine


def test_send_runs_nothing_until_the_user_has_said_yes(machine):
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    target = machine.outside / "x"
    reply = machine.serve("--require-trust").send(python=f"open({str(target)!r}, 'w')")
    reply.fails().has("read_write", str(machine.outside), "sandcell config trust")
    assert not target.exists()
    done = machine.cli("config", "trust", stdin="y\n")
    assert done.returncode == 0 and str(machine.outside) in done.stdout
    assert machine.serve("--require-trust").can_write(target)


def test_a_sandbox_command_waits_for_consent_too(machine):
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    command = ("sandbox", "--require-trust", "--", "touch", machine.outside / "x")
    assert "config trust" in machine.cli(*command).stderr
    assert not (machine.outside / "x").exists()
    trust(machine)
    assert machine.cli(*command).returncode == 0


@pytest.mark.parametrize("answer", ["", "\n", "n\n", "yellow\n"])
def test_any_other_answer_records_nothing(machine, answer):
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    assert machine.cli("config", "trust", stdin=answer).returncode == 1
    assert not store(machine).exists()


@pytest.mark.parametrize(
    "text",
    [
        "placements: {far: {launcher: [env]}}",
        "server: {max_sessions: 3}",
        "recording: {enabled: false}",
        "recording: {max_size: 1KiB}",
        "recording: null",
        "sandbox: {if_unavailable: warn}",
        proxy("credentials: [{host: a.example, header: X-Key, env: MY_API_KEY}]"),
        "resolver: {sandbox: {network: {proxy: {credentials: "
        "[{host: a.example, header: X-Key, env: MY_API_KEY}]}}}}",
    ],
)
def test_keys_that_act_on_the_host_need_trust_without_the_flag(machine, text):
    machine.file(PROJECT_FILE, text)
    assert refusal(machine)
    trust(machine)
    assert not refusal(machine)


HIDE = "sandbox.hide_secrets=true"
MINIMAL = "sandbox.filesystem.baseline=minimal"
CODEX = "sandbox.profile=inherit_codex"
DENY = "sandbox.filesystem.deny=[data]"
READ_ONLY = "sandbox.filesystem.read_only=[data]"

# The project file, then the settings of a lower layer.
REACHING = [
    (OUTSIDE_WRITE,),
    (files("read_write: [link]"),),
    (files("read_write: [link/../home]"),),
    (files("read_write: [../absent]"),),
    (files("read_write: ['~']"),),
    (files("read_write: [/dev/null]"),),
    (files("read_write: [.git/hooks]"),),
    (files("read_write: [.agents]"),),
    (files("read_write: [.]"),),
    (files("read_write: [data/raw]"), DENY),
    (files("read_write: [data/raw]"), READ_ONLY),
    (files("read_write: [data]"), "sandbox.profile=read_only"),
    (files("read_only: [data/raw]"), DENY),
    (files("read_only: ['~/.ssh']"), HIDE),
    (files("read_only: [../outside]"), MINIMAL),
    (files("read_only: [.git]"), READ_ONLY),
    (files("deny: [.env]"), DENY),
    (files("deny: null"), DENY),
    (files("baseline: host"), MINIMAL),
    ("python: /usr/bin/python3", MINIMAL),
    ("sandbox: {filesystem: null}", DENY),
    ("sandbox: null", HIDE),
    ("sandbox: {hide_secrets: false}", HIDE),
    ("sandbox: {tempdir: read_write}",),
    ("sandbox: {profile: workspace}", "sandbox.profile=read_only"),
    ("sandbox: {profile: workspace}", "sandbox.filesystem.read_only=[..]"),
    ("sandbox: {profile: workspace}", CODEX),
    ("sandbox: {profile: read_only}", CODEX),
    ("sandbox: {profile: inherit_codex}",),
    ("sandbox: {limits: {processes: 5000}}",),
    ("sandbox: {limits: {memory: 2G}}", "sandbox.limits.memory=1G"),
    ("sandbox: {limits: null}", "sandbox.limits.cell_seconds=60"),
    ("sandbox: {network: enabled}",),
    ("sandbox: {network: {proxy: {}, sockets: {unix_sockets: [/absent.sock]}}}",),
    ("sandbox: {publish_ports: [8000]}",),
    ("sandbox: {devices: [/dev/zero]}",),
    (proxy("domains: {allow: [b.example]}"), "sandbox.network.proxy.domains.allow=[a.example]"),
    (proxy("domains: {deny: []}"), "sandbox.network.proxy.domains.deny=[a.example]"),
    (proxy("mode: full"), "sandbox.network.proxy.mode=limited"),
    ("environment: {MY_API_KEY: null}", HIDE),
    ("environment: null", "environment.MY_API_KEY=masked"),
    ("inherit_environment: true", "inherit_environment=false"),
    ("r: {resolution: implicit}", "r.resolution=disabled"),
    ("cache: host",),
    ("resolver: {sandbox: {network: enabled}}",),
    ("custom_tools: {t: {description: d, command: [cat], sandbox: {network: enabled}}}",),
]


@pytest.mark.parametrize("case", REACHING, ids=" over ".join)
def test_reaching_beyond_the_project_needs_the_command_that_the_refusal_gives(machine, case):
    machine.file(PROJECT_FILE, case[0])
    lower = flags(case[1:])
    assert not refusal(machine, *lower)
    command = re.search(r"`(cd .*)`", refusal(machine, "--require-trust", *lower))
    assert command
    subprocess.run(
        ["/bin/sh", "-c", f'sandcell() {{ "$0" "$@"; }}; {command[1]} --yes', machine.binary],
        env=machine.env,
        timeout=WAIT_SECONDS,
        check=True,
    )
    assert not refusal(machine, "--require-trust", *lower)


@pytest.mark.parametrize(
    "case",
    [
        ("# nothing",),
        ("sandbox: {profile: workspace}", HIDE),
        ("sandbox: {profile: read_only}", "sandbox.profile=workspace"),
        ("sandbox: {hide_secrets: true, if_unavailable: fail, network: restricted}",),
        ("sandbox: {limits: {memory: 1G, processes: 100, cell_seconds: 60}}",),
        (files("read_write: [data, ./absent], deny: ['~/.ssh'], baseline: minimal"),),
        (files("read_write: [.], read_only: [.claude]"),),
        (files("read_only: [../outside, data]"), HIDE),
        (files("deny: [./data/, .env]"), DENY),
        (OUTSIDE_WRITE, "sandbox.filesystem.read_write=[../outside]"),
        ("sandbox: {network: enabled}", "sandbox.network=enabled"),
        ("{environment: {MODE: fast, LANG: null}, languages: [python]}", HIDE),
    ],
    ids=" over ".join,
)
def test_staying_within_the_project_and_the_lower_layers_needs_no_trust(machine, case):
    machine.file(PROJECT_FILE, case[0])
    done = machine.cli("sandbox", "--require-trust", *flags(case[1:]), "--", "true")
    assert done.returncode == 0, done.stderr


def test_consent_from_a_plain_terminal_holds_under_a_clients_stricter_defaults(machine):
    machine.file(PROJECT_FILE, "sandbox: {profile: workspace, hide_secrets: false}")
    trust(machine)
    assert not refusal(machine, "--require-trust", *flags([HIDE, CODEX]))


@pytest.mark.parametrize(
    ("trusted", "less", "more"),
    [
        (OUTSIDE_WRITE, files("read_write: [../outside/sub]"), files("read_write: [..]")),
        (OUTSIDE_WRITE, files("read_write: [link]"), files("read_write: [../outside/.git]")),
        tuple(f"sandbox: {{limits: {{processes: {n}}}}}" for n in (4000, 2000, 4001)),
        tuple(proxy(f"domains: {{allow: [{hosts}]}}") for hosts in ("a.io, b.io", "b.io", "c.io")),
        (proxy("mode: full"), proxy("mode: limited"), "sandbox: {network: enabled}"),
        (proxy("mode: limited"), "# nothing", proxy("")),
    ],
)
def test_asking_for_less_keeps_consent_and_asking_for_more_does_not(machine, trusted, less, more):
    machine.file(PROJECT_FILE, trusted)
    trust(machine)
    machine.file(PROJECT_FILE, less)
    assert not refusal(machine, "--require-trust")
    machine.file(PROJECT_FILE, more)
    assert refusal(machine, "--require-trust")
    assert "NEW" in trust(machine)


def test_a_link_that_leads_elsewhere_needs_consent_again(machine):
    machine.file(PROJECT_FILE, files("read_write: [link]"))
    trust(machine)
    (machine.project / "link").unlink()
    (machine.project / "link").symlink_to(machine.home)
    assert str(machine.home) in refusal(machine, "--require-trust")


def test_consent_is_for_one_project(machine):
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    trust(machine)
    machine.project = machine.project.rename(machine.root / "another")
    assert refusal(machine, "--require-trust")


def test_trusting_a_file_that_asks_for_nothing_withdraws_consent(machine):
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    trust(machine)
    machine.file(PROJECT_FILE, "languages: [python]")
    assert "Nothing to trust" in trust(machine)
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    assert refusal(machine, "--require-trust")


def test_the_users_own_files_need_no_trust(machine):
    text = "sandbox: {if_unavailable: warn, network: enabled}"
    machine.file(machine.home / PROJECT_FILE, text)
    assert not refusal(machine, "--require-trust")
    assert not refusal(machine, "--require-trust", "--config-file", machine.file("s.yaml", text))
    assert "Nothing to trust" in trust(machine)


def test_text_from_the_file_cannot_steer_the_terminal(machine):
    machine.file(PROJECT_FILE, files(r'read_write: ["/é\e[2K\r\n\u202e\u009b"]'))
    for text in (refusal(machine, "--require-trust"), trust(machine)):
        assert r"/é\x1b[2K\x0d\x0a\xe2\x80\xae\xc2\x9b" in text
    assert not refusal(machine, "--require-trust")


def test_the_record_is_private_and_out_of_the_sandboxs_reach(machine):
    machine.file(PROJECT_FILE, files("read_write: ['~']"))
    trust(machine)
    assert store(machine).stat().st_mode & 0o777 == 0o600
    client = machine.serve("--require-trust")
    assert client.can_write(machine.home / "x")
    assert not client.can_read(store(machine)) and not client.can_write(store(machine))


@pytest.mark.parametrize(
    ("text", "mode", "problem"),
    [
        ('{"version": 1, "proj', 0o600, "damaged"),
        ('{"version": 1, "projects": {"/a": [1]}}', 0o600, "damaged"),
        ('{"version": 2}', 0o600, "newer"),
        ('{"version": 1, "projects": {}}', 0o666, "only you can write"),
    ],
)
def test_a_record_that_cannot_be_relied_on_is_reported_and_kept(machine, text, mode, problem):
    machine.file(store(machine), text).chmod(mode)
    machine.file(PROJECT_FILE, OUTSIDE_WRITE)
    assert problem in refusal(machine, "--require-trust")
    done = machine.cli("config", "trust", "--yes")
    assert done.returncode == 2 and problem in done.stderr and str(store(machine)) in done.stderr
    assert store(machine).read_text() == text
    assert not refusal(machine)


def test_projects_that_are_trusted_at_once_are_all_recorded(machine):
    projects = [machine.root / f"project-{number}" for number in range(12)]
    for project in projects:
        machine.file(project / PROJECT_FILE, OUTSIDE_WRITE)

    def trust_in(project):
        command = [machine.binary, "config", "trust", "--yes"]
        subprocess.run(command, cwd=project, env=machine.env, timeout=WAIT_SECONDS, check=True)

    with ThreadPoolExecutor(len(projects)) as pool:
        list(pool.map(trust_in, projects))
    assert set(json.loads(store(machine).read_text())["projects"]) == set(map(str, projects))
