"""Who may touch the package cache, and what the resolver trusts and remembers."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import WAIT_SECONDS
from support.python_index import PythonIndex, wheel_files
from support.tokens import ONE, TWO, listen_for_two

PATIENT = {"timeout_ms": WAIT_SECONDS * 900}


@pytest.fixture
def index(machine):
    index = machine.enter_context(PythonIndex())
    index.add_wheel("alpha", "1.0")
    index.add_wheel("alpha", "2.0")
    machine.env["PIP_INDEX_URL"] = index.simple
    return index


def require(client, *names):
    return client.send(requirements={"python": list(names)}, **PATIENT)


def file_of_alpha(client) -> Path:
    require(client, "alpha").ok()
    return Path(client.python("import alpha; print(alpha.__file__)").has("alpha.py").text.strip())


def fake_python(machine, body: str) -> str:
    """An interpreter that the resolver trusts, and that writes a result of the test's choosing."""
    script = f'#!/bin/sh\ncache="$4" result="$6"\n{body}\n'
    path = machine.file(machine.outside / "bin/python", script)
    path.chmod(0o755)
    return str(path)


def test_a_start_that_uses_no_packages_makes_no_cache(machine):
    machine.serve("--writable-root", machine.outside).python("1").has("1")
    assert not (machine.home / ".cache").exists()
    assert "cache" not in machine.log_text()


def test_the_cache_is_read_only_inside_a_writable_place(machine, index):
    client = machine.serve("--writable-root", machine.home)
    assert client.can_write(machine.home / "note")
    module = file_of_alpha(client)
    assert module.is_relative_to(machine.home)
    assert not client.can_write(module)
    for folder in module.parents:
        if folder == machine.home:
            break
        assert not client.can(f"os.rename({str(folder)!r}, {str(folder) + '.old'!r})")


def test_a_running_worker_on_the_minimal_baseline_gets_new_packages(machine, index):
    private = machine.file(machine.home / "private")
    client = machine.serve(sandbox={"filesystem": {"baseline": "minimal"}})
    assert not client.can_read(private)
    assert not client.can_write(file_of_alpha(client))


def test_a_token_and_its_install_hooks_cannot_read_anothers_cache(machine, index):
    endpoint = listen_for_two(machine)
    one, two = endpoint.client(token=ONE), endpoint.client(token=TWO)
    two.python("1")
    module = file_of_alpha(one)
    assert one.can_read(module)
    assert not two.can_read(module)
    index.add_sdist("nosy", f"open({str(module)!r})")
    require(two, "nosy").fails().has("Errno", module.name)


def test_packages_are_prepared_with_the_sandbox_off(machine, index):
    assert file_of_alpha(machine.serve("--no-sandbox")).is_relative_to(machine.home)


def test_another_version_replaces_a_pin_and_a_bare_name_keeps_it(machine):
    client = machine.serve(python=fake_python(machine, ': > "$result"'))
    require(client, "Al_pha==1.0", "beta").ok()
    require(client, "al-pha").ok().has("Al_pha==1.0, beta")
    require(client, "al-pha==2.0").ok().has("al-pha==2.0, beta").lacks("1.0")


def test_a_known_answer_runs_no_resolver_until_its_directory_is_gone(machine):
    body = 'echo run >> "$cache/runs"; mkdir -p "$cache/a"; echo "path=$cache/a" > "$result"'
    python = fake_python(machine, body)
    first, second = machine.serve(python=python), machine.serve(python=python)
    for client in (first, first, second):
        require(client, "alpha").ok()
    (runs,) = machine.home.rglob("runs")
    assert runs.read_text() == "run\n"
    (runs.parent / "a").rmdir()
    require(second, "alpha").ok()
    assert runs.read_text() == "run\nrun\n"


def test_a_package_that_leaves_the_users_environment_is_prepared(machine, index):
    venv = machine.outside / "env"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site = next(venv.glob("lib/*/site-packages"))
    for name, text in wheel_files("alpha", "0.5").items():
        machine.file(site / name, text)
    client = machine.serve(python=str(venv))
    require(client, "alpha").ok()
    assert not index.seen
    shutil.rmtree(site / "alpha-0.5.dist-info")
    (site / "alpha.py").unlink()
    assert not file_of_alpha(client).is_relative_to(venv)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ('echo "path=$cache/../index" > "$result"', "not in the cache"),
        ('ln -s /usr "$cache/a"; echo "path=$cache/a" > "$result"', "not in the cache"),
        ('echo "python=/bin/sh" > "$result"', "not in the cache"),
        ('echo "implicit=1" > "$result"', "means nothing"),
        (': > "$cache/a"; ln -s "$cache/a" "$result"', "no usable result"),
        ('mkfifo "$result"', "no usable result"),
    ],
)
def test_a_result_that_leads_out_of_the_cache_is_refused(machine, body, complaint):
    client = machine.serve(python=fake_python(machine, body))
    require(client, "alpha").fails().has(complaint)
    client.send(requirements={"action": "get"}).lacks("alpha")


def test_the_resolver_sees_nothing_that_code_writes_and_cannot_write_the_index(machine):
    scratch = machine.file(machine.root / "scratch/note")
    places = {
        "workspace": machine.file("note"),
        "writable": scratch,
        "host": machine.file(machine.outside / "note"),
    }
    body = "".join(f'test -r "{path}" && echo "reads {name}"\n' for name, path in places.items())
    body += "".join(
        f'touch "$cache/../{name}/x" 2> /dev/null && echo "writes {name}"\n'
        for name in ("packages", "index")
    )
    python = fake_python(machine, body + "exit 1")
    reply = require(machine.serve("--writable-root", scratch.parent, python=python), "a").fails()
    reply.has("reads host", "writes packages")
    reply.lacks("reads workspace", "reads writable", "writes index")


@pytest.mark.parametrize(("language", "program"), [("python", "python"), ("r", "R")])
def test_an_interpreter_that_code_can_write_is_refused(machine, language, program):
    path = machine.file(f"bin/{program}", "#!/bin/sh\necho planted; exit 1\n")
    path.chmod(0o755)
    client = machine.serve(**{language: str(path)})
    reply = client.send(requirements={language: ["alpha"]}, **PATIENT).fails()
    reply.has("could have written", str(path)).lacks("planted")


def test_a_failure_shows_a_bounded_end_of_the_log(machine):
    python = fake_python(machine, "seq 100000; printf '%099999d\\nthe cause' 0; exit 1")
    reply = require(machine.serve(python=python), "alpha").fails().has("100000", "the cause")
    assert len(reply.text) < 1500


def test_a_failure_names_the_host_that_the_resolvers_proxy_refused(machine, index):
    resolver = {"sandbox": {"network": {"proxy": {"domains": {"allow": []}}}}}
    fetch = f"import urllib.request as r; r.urlopen('{index.simple}')"
    python = fake_python(machine, f'no_proxy= NO_PROXY= exec "{sys.executable}" -c "{fetch}"')
    reply = require(machine.serve(python=python, resolver=resolver), "alpha").fails()
    reply.has("[sandbox", "127.0.0.1", "resolver.sandbox.")
    assert not index.seen
