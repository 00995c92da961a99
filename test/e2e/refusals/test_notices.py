"""The [sandbox notice: when it comes, what it names, and when it must not come."""

import socket

import pytest

from support import Machine

DENY = {"filesystem": {"deny": ["secrets"]}}
MINIMAL = {"filesystem": {"baseline": "minimal"}}
# Fails as a lookup does, without asking any name server.
LOOKUP = "import socket; socket.getaddrinfo('data.example', 80, flags=socket.AI_NUMERICHOST)"


def only_notice(reply):
    assert reply.text.count("[sandbox") == 1, reply
    return reply.ok().notice("[sandbox")


@pytest.fixture(scope="module")
def shared():
    with Machine() as machine:
        machine.env["FAKE_API_KEY"] = "fake"
        for name in ("secrets/key", "sub/data.csv"):
            machine.file(name)
        (machine.project / "link").symlink_to("secrets/key")
        (machine.project / "secrets/way-out").symlink_to("../sub/data.csv")
        yield machine.serve(sandbox={**DENY, "hide_secrets": True})


@pytest.mark.parametrize(
    ("language", "code", "path"),
    [
        ("python", "open('out.csv', 'w')", "out.csv"),
        ("python", 'open("Bob\'s data.csv", "w")', "Bob's data.csv"),
        ("python", "open('a\\'b\"c', 'w')", "a'b\"c"),
        ("python", "import os; os.makedirs('new')", "new"),
        ("python", "import os; os.remove('sub/data.csv')", "sub/data.csv"),
        ("python", "import pandas; pandas.DataFrame().to_csv('t.csv')", "t.csv"),
        ("python", "import matplotlib.figure as f; f.Figure().savefig('p.png')", "p.png"),
        ("python", "import sqlite3; sqlite3.connect('app.db')", "app.db"),
        ("python", "import os; os.system('echo 1 > \"a b\"')", "a b"),
        ("python", "import os; os.system('bash -c \"echo 1 > log\"')", "log"),
        ("python", "import os; os.system('mkdir made; touch first last')", "last"),
        ("python", "print('x' * 10**6); open('late', 'w')", "late"),
        ("r", "write.csv(cars, 'out.csv')", "out.csv"),
        ("r", "file('x', 'w')", "x"),
        ("r", 'saveRDS(1, "Bob\'s data.rds")', "Bob's data.rds"),
        ("r", "dir.create('new')", "new"),
        ("r", "file.copy('sub/data.csv', 'copy.csv')", "copy.csv"),
        ("r", "pdf('p.pdf')", "p.pdf"),
        ("r", "ggplot2::ggsave('p.png', ggplot2::ggplot())", "p.png"),
        ("r", "system('cp sub/data.csv copy')", "copy"),
    ],
)
def test_a_refused_write_names_the_path_the_rule_and_the_setting(shared, language, code, path):
    assert only_notice(shared.send(**{language: code})) == (
        f"[sandbox: writing ./{path} was refused by the read_only profile. "
        "Write under $TMPDIR, or ask the user to set sandbox.profile=workspace]"
    )


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "open('secrets/key')"),
        ("python", "open('link')"),
        ("python", "import os; os.system('cat secrets/key')"),
        ("r", "readLines('secrets/key')"),
    ],
)
def test_a_denied_read_names_the_entry(shared, language, code):
    assert "./secrets in sandbox.filesystem.deny" in only_notice(shared.send(**{language: code}))


def test_the_notice_does_not_show_what_a_denied_directory_holds(shared):
    notices = {
        only_notice(shared.python(f"open('secrets/{name}')")).replace(name, "NAME")
        for name in ("key", "absent", "way-out")
    }
    assert len(notices) == 1


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "open('missing.csv')"),
        ("python", "import os; open(os.environ['TMPDIR'] + '/missing')"),
        ("python", "import os; p = os.environ['TMPDIR'] + '/f'; os.mknod(p, 0); open(p)"),
        ("python", "raise PermissionError(13, 'Permission denied', 'sub/data.csv')"),
        ("python", "raise OSError('Read-only file system')"),
        ("python", "import os; os.environ['NEVER_SET']"),
        ("python", "import os; print('FAKE_API_KEY', os.getenv('FAKE_API_KEY'))"),
        ("r", "read.csv('missing.csv')"),
        ("r", "readLines('sub')"),
        ("r", "writeLines('a', file.path(tempdir(), 'no', 'file'))"),
    ],
)
def test_an_ordinary_failure_gets_no_notice(shared, language, code):
    shared.send(**{language: code}).ok().lacks("[sandbox")


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import os; os.environ['FAKE_API_KEY']"),
        ("r", "(function() stop(strrep('Please ', 12), 'set FAKE_API_KEY'))()"),
    ],
)
def test_an_error_about_a_hidden_variable_names_hide_secrets(shared, language, code):
    notice = only_notice(shared.send(**{language: code}))
    assert "$FAKE_API_KEY was refused by sandbox.hide_secrets" in notice


def test_a_relative_path_follows_each_workers_own_directory(machine):
    machine.file("a/file")
    machine.file("b/file")
    client = machine.serve()
    assert "./a/x " in only_notice(client.python("import os; os.chdir('a'); open('x', 'w')"))
    assert "./b/x " in only_notice(client.r("setwd('b'); file.create('x')"))
    client.python("os.chdir(os.environ['TMPDIR']); open('missing')").lacks("[sandbox")


def test_a_claim_that_the_policy_does_not_confirm_gets_no_notice(machine):
    client = machine.serve(sandbox={"profile": "workspace"})
    client.python("raise OSError(30, 'Read-only file system', 'out.csv')").lacks("[sandbox")


def test_a_workspace_explains_its_edges(machine):
    machine.file(".git/config")
    client = machine.serve(sandbox={"profile": "workspace"})
    assert "protection of ./.git" in only_notice(client.python("open('.git/config', 'w')"))
    notice = only_notice(client.python(f"open('{machine.outside}/x', 'w')"))
    assert f"add {machine.outside} to sandbox.filesystem.read_write" in notice


def test_the_minimal_baseline_explains_a_file_that_seems_missing(machine):
    machine.file(machine.outside / "present")
    client = machine.serve(sandbox=MINIMAL)
    for name in ("present", "absent"):
        assert "baseline=minimal" in only_notice(client.python(f"open('{machine.outside}/{name}')"))
    client.python("open('missing.csv')").lacks("[sandbox")


def test_a_host_socket_is_named(machine):
    path = machine.outside / "service"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        code = f"import socket; socket.socket(socket.AF_UNIX).connect('{path}')"
        notice = only_notice(machine.serve().python(code))
    assert f"connecting to {path} " in notice
    assert "unix_sockets" in notice


def test_a_failed_lookup_is_blamed_on_the_policy_only_when_the_network_is_off(shared, machine):
    notice = only_notice(shared.python(LOOKUP))
    assert "connecting to data.example " in notice
    assert "sandbox.network=enabled" in notice
    machine.serve(sandbox={"network": "enabled"}).python(LOOKUP).has("gaierror").lacks("[sandbox")


def test_the_notice_comes_while_the_cell_still_runs_and_is_not_repeated(client):
    code = "import os; os.system('touch x'); input(); os.system('touch x')"
    assert "./x " in only_notice(client.python(code).has("[waiting for stdin"))
    client.send(stdin="\n").has("Read-only").lacks("[sandbox")
