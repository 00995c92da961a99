"""Python requirements, from the `send` tool down to an index on loopback."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support import WAIT_SECONDS, Machine, until
from support.python_index import PythonIndex, wheel_files
from support.web import Origin

PATIENT = {"timeout_ms": WAIT_SECONDS * 900}
ALPHA = "import alpha; alpha.version"


@pytest.fixture
def index(machine):
    index = machine.enter_context(PythonIndex())
    index.add_wheel("alpha", "1.0", year=2020)
    index.add_wheel("alpha", "2.0", year=2024)
    index.add_wheel("beta", requires=["alpha"])
    index.add_wheel("gamma")
    machine.env["PIP_INDEX_URL"] = index.simple
    return index


def require(client, *names, cell=None, **more):
    cells = {"python": cell} if cell else {}
    return client.send(requirements={"python": list(names), **more}, **cells, **PATIENT)


def act(client, action, **more):
    return client.send(requirements={"action": action, **more}, **PATIENT).ok()


def make_venv(machine: Machine, path: Path, *distributions: dict[str, str]) -> Path:
    """Returns its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", path], check=True)
    site = next(path.glob("lib/*/site-packages"))
    for files in distributions:
        for name, text in files.items():
            machine.file(site / name, text)
    return site


def stall(machine, index, name):
    """Adds a package whose download waits. Returns the events `asked` and `released`."""
    index.add_wheel(name)
    path = f"/files/{name}-1.0-py3-none-any.whl"
    answer, asked, released = index.routes[path], threading.Event(), threading.Event()
    machine.callback(released.set)
    index.routes[path] = lambda request: (asked.set(), released.wait(), answer(request))
    return asked, released


def test_extras_and_versions_that_are_added_apart_both_hold(machine, index):
    client = machine.serve()
    require(client, "alpha[x]").ok()
    require(client, "alpha<2").ok().has("alpha[x]<2")
    require(client, "alpha[y]").ok().has("alpha[x,y]<2")


def test_what_a_cell_leaves_in_the_venv_does_not_steer_the_resolver(machine, index):
    index.add_wheel("unasked")
    edited = wheel_files("alpha", "1.0", requires=['unasked ; extra != "x"'])
    make_venv(machine, machine.project / ".venv", edited)
    (machine.project / ".venv/lib/python3.1/site-packages").mkdir(parents=True)
    del machine.env["VIRTUAL_ENV"]
    require(machine.serve(), "alpha", "gamma", cell=ALPHA).ok().has("'1.0'")
    assert not any("unasked" in request.path for request in index.seen)


def test_the_hosts_uv_cache_is_not_used_where_code_can_write(machine, index):
    require(machine.serve("--writable-root", ".", cache="host"), "alpha").ok()
    assert not any((machine.home / ".cache/uv").glob("*"))
    require(machine.serve(cache="host"), "gamma").ok()
    assert any((machine.home / ".cache/uv").glob("*"))


def test_additions_keep_variables_and_versions(machine, index):
    client = machine.serve()
    client.python("x = 41")
    require(client, "alpha<2").ok().has("[prepared", "alpha<2")
    require(client, "beta", cell="import alpha, beta; x + 1, alpha.version").has("(42, '1.0')")
    assert not client.can("open(alpha.__file__, 'a')")
    client.python("os.path.exists(alpha.__cached__), os.path.exists(beta.__cached__)").has(
        "(True, True)"
    )


def test_requirements_can_be_added_listed_set_and_reset(machine, index):
    client = machine.serve()
    found = "from importlib.util import find_spec\n[n for n in ('alpha', 'gamma') if find_spec(n)]"
    require(client, "alpha==1.0", "gamma", cell=found).has("['alpha', 'gamma']")
    act(client, "get").has("alpha==1.0", "gamma")
    act(client, "set", python=["alpha"])
    act(client, "get").has("alpha").lacks("gamma")
    client.python(found).has("['alpha']")
    act(client, "reset")
    act(client, "get").lacks("alpha")
    client.python(found).has("[]")


def test_a_change_to_a_loaded_version_asks_for_a_restart(machine, index):
    client = machine.serve()
    require(client, "alpha==2.0").ok()
    client.python("1")
    act(client, "set", python=["alpha==1.0"]).lacks("restart")
    client.python(ALPHA).has("'1.0'")
    act(client, "set", python=["alpha==2.0"]).has("restart", "alpha 1.0")
    client.send(control="restart", python=ALPHA, **PATIENT).has("'2.0'")


def test_a_failed_install_shows_its_log_and_changes_nothing(machine, index):
    index.add_sdist("broken", "raise SystemExit('the frobnicator is missing')")
    client = machine.serve()
    require(client, "alpha==1.0").ok()
    require(client, "gamma", "broken", cell="ran = 1").fails().has("the frobnicator is missing")
    require(client, "gamma==7").fails().has("no version of gamma==7")
    act(client, "get").lacks("gamma", "broken")
    client.python("import alpha; alpha.version, 'ran' in dir()").has("('1.0', False)")
    client.python("import gamma").has("ModuleNotFoundError")


def test_a_long_install_reports_progress_and_can_be_interrupted_or_awaited(machine, index):
    asked, released = stall(machine, index, "slow")
    client = machine.serve()
    require(client, "alpha", cell="x = 42").ok()
    slow = {"requirements": {"python": ["slow"]}, "python": "import slow; x * 2", "timeout_ms": 20}
    client.send(**slow).ok().has("[running", "preparing")
    until(asked.is_set, "the download")
    client.send(control="interrupt", **PATIENT).has("[interrupted")
    act(client, "get").has("alpha").lacks("slow")
    client.python("import alpha; x").has("42")
    client.send(**slow).ok().has("[running")
    released.set()
    client.send(**PATIENT).ok().has("[prepared", "84")


def test_two_servers_share_a_cache_and_then_need_no_index(machine, index):
    first, second = machine.serve(), machine.serve()
    call = {"requirements": {"python": ["beta"]}, "python": "import beta; beta.__file__", **PATIENT}
    started = [(client, client.start_send(**call)) for client in (first, second)]
    assert not any(client.wait(number)["result"].get("isError") for client, number in started)
    assert first.python("beta.__file__").has("beta.py").text == second.python("beta.__file__").text
    index.seen.clear()
    require(machine.serve(), "beta", cell=ALPHA).ok().has("'2.0'")
    require(first, "alpha>1", "pytest>=1").ok()
    assert not index.seen


def test_the_users_environment_is_built_upon_and_never_changed(machine, index):
    site = make_venv(machine, machine.outside / "env", wheel_files("alpha", "0.5"))
    before = set(site.rglob("*"))
    client = machine.serve(python=str(machine.outside / "env"))
    require(client, "alpha<1").ok()
    assert not index.seen
    require(client, "beta", cell="import beta\n" + ALPHA).has("'0.5'")
    require(client, "alpha>=1", action="set").ok().has("restart", "alpha 0.5")
    client.send(control="restart", python=ALPHA, **PATIENT).has("'2.0'")
    assert set(site.rglob("*")) == before


def test_scripts_pth_files_namespaces_and_child_processes_work(machine, index):
    index.add_wheel("one", files={"space/one.py": "n = 1"})
    files = {
        "space/two.py": "def main():\n    import pytest, space.one, deep\n    print('ran', deep.n)",
        "two.pth": "inner\nimport sys; sys.pth_ran = True\n",
        "inner/deep.py": "n = 42",
    }
    index.add_wheel("two", files=files, script="two-tool = space.two:main")
    client = machine.serve()
    require(client, "one", cell="import space.one, os, sys").ok().lacks("Error")
    require(client, "two", cell="import space.two, deep; deep.n, sys.pth_ran").has("(42, True)")
    client.python("os.system('two-tool')").has("ran 42")


def test_exclude_newer_chooses_the_versions_of_that_day(machine, index):
    client = machine.serve()
    require(client, "alpha").ok()
    require(client, "alpha", action="set", exclude_newer="2022-06-01", cell=ALPHA).has("'1.0'")


def test_a_missing_module_or_pip_gets_a_notice(machine, index):
    client = machine.serve()
    client.python("import gamma").has("ModuleNotFoundError", "requirements", '"gamma"')
    wrapped = "try:\n    import beta\nexcept ImportError as e:\n    raise ImportError('no') from e"
    client.python(wrapped).has("requirements", '"beta"')
    client.python("!pip install gamma").has("requirements", '"gamma"')
    for cell in ("import json.nope", "import winreg", "from json import nope"):
        client.python(cell).has("Error").lacks("requirements")
    assert not index.seen


def test_implicit_resolution_prepares_only_what_a_cell_imports(machine, index):
    machine.file("optional.py", "try:\n    import gamma\nexcept ImportError:\n    gamma = None")
    client = machine.serve(python={"managed": {"resolution": "implicit"}})
    probe = "import importlib.util, optional; optional.gamma, importlib.util.find_spec('gamma')"
    client.python(probe).has("(None, None)")
    assert not index.seen
    client.python("print('once')\nimport beta\n" + ALPHA).has("once", "'2.0'")
    act(client, "get").has("beta")
    client.python("import nowhere").has("ModuleNotFoundError", "could not be prepared")


def test_fixed_resolution_gives_the_configured_packages_and_no_others(machine, index):
    client = machine.serve(python={"managed": {"packages": ["alpha==1.0"], "resolution": "fixed"}})
    client.python(ALPHA).has("'1.0'")
    require(client, "gamma").fails().has("resolution")
    client.python("import gamma").has("ModuleNotFoundError")


def test_disabled_resolution_prepares_nothing(machine, index):
    client = machine.serve(python={"resolution": "disabled"})
    require(client, "gamma").fails().has("resolution")
    assert not index.seen


def test_a_managed_python_has_only_its_own_packages(machine, index):
    version = "{}.{}".format(*sys.version_info)
    client = machine.serve(python={"managed": {"version": version, "packages": ["alpha"]}})
    client.python("import alpha, sys; x = 42; sys.version").has(version)
    client.python("import pytest").has("ModuleNotFoundError")
    require(client, "gamma", cell="import gamma; x").has("42")
    act(client, "reset")
    act(client, "get").has("alpha").lacks("gamma")


def test_a_build_can_reach_its_index_but_not_home_or_another_host(machine, index):
    unlisted = machine.enter_context(Origin("127.0.0.2"))
    hook = f"""
import contextlib, urllib.request
with contextlib.suppress(OSError):
    open({str(machine.home / "planted")!r}, 'w').close()
with contextlib.suppress(OSError):
    urllib.request.urlopen({unlisted.url!r})
urllib.request.urlopen({index.url + "/built"!r})
"""
    index.routes["/built"] = lambda request: request.answer()
    index.add_sdist("nosy", hook)
    require(machine.serve(), "nosy", cell="import nosy; nosy.version").ok().has("'1.0'")
    assert "/built" in [request.path for request in index.seen]
    assert not (machine.home / "planted").exists()
    assert unlisted.connections == 0


def test_files_in_the_workspace_do_not_steer_the_resolver(machine, index):
    decoy = f"{index.url}/decoy"
    machine.file("uv.toml", f'extra-index-url = ["{decoy}"]')
    machine.file("pyproject.toml", '[tool.uv]\noverride-dependencies = ["alpha==1.0"]')
    machine.file(".python-version", "2.7")
    venv = machine.project / ".venv"
    # Only the resolver has a network, so the index would hear of any of this that ran there.
    call = f"urllib.request.urlopen({decoy!r})"
    planted = wheel_files("mine", "1.0", requires=[f"gamma @ {decoy}/gamma-1.0-py3-none-any.whl"])
    pth = f"import os, urllib.request; 'UV_CACHE_DIR' in os.environ and {call}\n"
    make_venv(machine, venv, planted, {"planted.pth": pth})
    machine.file(venv / "bin/uv", "#!/bin/sh\necho planted; exit 1").chmod(0o755)
    machine.env |= {"VIRTUAL_ENV": str(venv), "PATH": f"{venv}/bin:{machine.env['PATH']}"}
    client = machine.serve(sandbox={"profile": "workspace"})
    require(client, "mine", "alpha", cell="import mine\n" + ALPHA).ok().has("'2.0'")
    assert not [request.path for request in index.seen if "decoy" in request.path]


@pytest.mark.full
@pytest.mark.heavy
def test_one_session_prepares_real_packages_from_an_empty_cache(machine):
    settings = (
        "PIP_",
        "UV_INDEX",
        "UV_DEFAULT_INDEX",
        "UV_EXTRA_INDEX",
        "SSL_CERT_",
        "REQUESTS_CA",
    )
    machine.env |= {name: value for name, value in os.environ.items() if name.startswith(settings)}
    machine.env["PATH"] = "/usr/bin:/bin"  # No uv either.
    client = machine.serve(python={"managed": {}})
    client.python("x = 21")
    wanted = {"python": ["pandas", "matplotlib", "duckdb"]}
    for _ in range(3):  # The real index may drop a download.
        reply = client.send(requirements=wanted, timeout_ms=20)
        while "[running" in reply.text:
            reply = client.send(timeout_ms=10_000)
        if not reply.is_error:
            break
    assert not reply.is_error, f"this test needs the real Python package index: {reply.text}"
    cell = "import pandas; frame = pandas.DataFrame({'n': [x, x]}); _ = frame.plot()"
    client.python(cell).ok().plots(1)
    client.send(sql="select sum(n) from frame", **PATIENT).ok().has("42")
    assert not client.can(f"urllib.request.urlopen({machine.enter_context(Origin()).url!r})")
