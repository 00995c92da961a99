import pytest

HIDE = {"hide_secrets": True}


def variable(client, name):
    return client.python(f"import os; print(os.environ.get({name!r}))").ok().text


def test_variables_are_inherited_and_can_be_set(machine):
    machine.env.update(KEPT="launch", CHANGED="launch")
    client = machine.serve(environment={"CHANGED": "setting"})
    assert [variable(client, name) for name in ("KEPT", "CHANGED")] == ["launch", "setting"]
    client.r("Sys.getenv('CHANGED')").has("setting")


def test_without_inheritance_only_the_named_variables_arrive(machine):
    machine.env.update(DROPPED="launch", NAMED="launch")
    client = machine.serve(inherit_environment=False, environment={"NAMED": None})
    assert [variable(client, name) for name in ("DROPPED", "NAMED")] == ["None", "launch"]
    client.r("6 * 7").has("42")


def test_hide_secrets_removes_variables_and_logs_only_their_names(machine):
    secret = ["OPENAI_API_KEY", "GH_TOKEN", "PGPASSWORD", "aws_secret_access_key", "MYSQL_PWD"]
    plain = {"TOKENIZERS_PARALLELISM": "false", "KEYBOARD": "us", "SITE": "https://a.example:1/@b"}
    machine.env.update(dict.fromkeys(secret, "fake-value"), **plain)
    machine.env["DATABASE_URL"] = "postgres://me:fake-value@db.example/main"
    client = machine.serve(sandbox=HIDE)
    client.python("import os; [v for v in os.environ.values() if 'fake-' in v]").has("[]")
    assert {name: variable(client, name) for name in plain} == plain
    assert all(name in machine.log_text() for name in secret)
    assert "fake-value" not in machine.log_text()
    assert variable(machine.serve(), "GH_TOKEN") == "fake-value"


@pytest.mark.parametrize("name", [".ssh/id_ed25519", ".netrc", ".config/gh/hosts.yml"])
def test_hide_secrets_hides_credential_files(machine, name):
    path = machine.file(machine.home / name)
    assert machine.serve().can_read(path)
    client = machine.serve(sandbox=HIDE)
    assert not client.can_read(path)
    assert client.can_read(machine.file(machine.home / ".config/other"))


def test_naming_a_secret_brings_it_back(machine):
    key, hosts = machine.file(machine.home / ".ssh/key"), machine.file(machine.home / ".ssh/hosts")
    machine.env["GH_TOKEN"] = "fake-value"
    client = machine.serve(
        sandbox={**HIDE, "filesystem": {"read_only": "~/.ssh/hosts"}},
        environment={"GH_TOKEN": None},
    )
    assert client.can_read(hosts)
    assert not client.can_read(key)
    assert variable(client, "GH_TOKEN") == "fake-value"
