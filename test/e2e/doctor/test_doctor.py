"""`sandcell doctor`, on a machine that works and on machines that each lack one thing."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT_FILE = ".agents/console/config.yaml"
PYTHON_ONLY = ("-c", "languages=[python]")


def finding(done, verdict, subject):
    found = re.search(rf"^{verdict} +{subject} +(.*)", done.stdout, re.MULTILINE)
    assert found, done.stdout + done.stderr
    return found[1]


def failure(done, subject):
    assert done.returncode == 1, done.stdout + done.stderr
    return finding(done, "FAIL", subject)


def register_in_project(machine, command, *args):
    entry = {"command": str(command), "args": args}
    machine.file(".mcp.json", json.dumps({"mcpServers": {"sandcell": entry}}))


def test_a_working_machine_runs_a_cell_in_each_language(machine):
    done = machine.cli("doctor")
    assert done.returncode == 0, done.stdout
    assert finding(done, "ok", "Python").startswith(sys.version.split()[0])
    assert re.match(r"4\.\d", finding(done, "ok", "R"))
    assert finding(done, "ok", "bubblewrap").endswith("bwrap")
    assert re.search("cgroup|watchdog", finding(done, "ok", "limits"))
    assert "ABI" in finding(done, "(?:ok|note)", "landlock")
    assert "configure-client" in finding(done, "note", "clients")
    assert not list(machine.project.iterdir())


def test_without_bubblewrap_it_says_how_to_install_it(machine):
    machine.env["PATH"] = str(machine.outside)
    done = machine.cli("doctor")
    failure(done, "bubblewrap")
    assert "sudo dnf install bubblewrap" in done.stdout
    assert "not tried" in finding(done, "note", "languages")


def test_no_bubblewrap_is_needed_with_the_sandbox_off(machine):
    machine.env["PATH"] = str(machine.outside)
    done = machine.cli("doctor", "--no-sandbox")
    assert done.returncode == 0 and "turned off" in finding(done, "note", "sandbox")


def test_with_user_namespaces_forbidden_it_gives_the_sysctl(machine):
    # The limit belongs to the namespace that this test makes.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && setpriv --inh-caps=-all "$0" "$@"'
    unshare = ["unshare", "--map-current-user", "--keep-caps", "sh", "-c", script]
    done = machine.cli("doctor", wrapper=unshare)
    failure(done, "sandbox")
    assert "echo user.max_user_namespaces=15000 | sudo tee" in done.stdout


def test_one_missing_language_is_a_note_and_both_are_a_failure(machine):
    machine.env["PATH"] = str(machine.outside)
    done = machine.cli("doctor", "--no-sandbox")
    assert done.returncode == 0, done.stdout
    assert "not found" in finding(done, "note", "R")
    del machine.env["VIRTUAL_ENV"]
    assert "neither" in failure(machine.cli("doctor", "--no-sandbox"), "languages")


def test_an_r_without_its_shared_library_gets_the_configure_flag(machine):
    launcher = Path(shutil.which("R", path=machine.env["PATH"]))
    real = Path(subprocess.check_output([launcher, "RHOME"], text=True).strip())
    home = machine.outside / "R"
    home.mkdir()
    for entry in real.iterdir():
        if entry.name != "lib":
            (home / entry.name).symlink_to(entry)
    script = launcher.read_text().replace(str(real), str(home), 1)
    copy = machine.file(machine.outside / "bin/R", script)
    copy.chmod(0o755)
    done = machine.cli("doctor", "-c", f"r={copy}", "-c", "languages=[r]")
    assert "libR.so" in failure(done, "R")
    assert "./configure --enable-R-shlib && make" in done.stdout


@pytest.mark.parametrize("damage", ["interpreter is gone", "library is gone"])
def test_a_broken_venv_gets_the_command_that_makes_it_again(machine, damage):
    del machine.env["VIRTUAL_ENV"]
    venv = machine.project / ".venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    assert machine.cli("doctor", *PYTHON_ONLY).returncode == 0
    if damage == "interpreter is gone":
        (venv / "bin/python").unlink()
        (venv / "bin/python").symlink_to(machine.outside / "python3")
    else:
        library = "lib/python{}.{}".format(*sys.version_info)
        machine.file(machine.outside / library / "os.py", "")
        machine.file(venv / "pyvenv.cfg", f"home = {machine.outside}/bin\n")
    done = machine.cli("doctor", *PYTHON_ONLY)
    failure(done, "Python")
    assert "python3 -m venv --clear" in done.stdout


def test_a_wrong_setting_fails_and_the_machine_is_still_checked(machine):
    machine.file(PROJECT_FILE, "sandbox:\n  profil: workspace\n")
    done = machine.cli("doctor")
    assert "config.yaml:2" in failure(done, "config")
    assert "ran a cell" in finding(done, "ok", "Python")


def test_an_untrusted_project_gets_none_of_what_it_asks_for(machine):
    marker = machine.outside / "ran"
    script = f'#!/bin/sh\ntouch "{marker}"\nexec "{sys.executable}" "$@"\n'
    machine.file("python", script).chmod(0o755)
    text = "python: ./python\nsandbox: {filesystem: {read_write: [../outside]}}\n"
    machine.file(PROJECT_FILE, text)
    assert "config trust" in finding(machine.cli("doctor", *PYTHON_ONLY), "note", "trust")
    assert "config trust" in failure(
        machine.cli("doctor", "--require-trust", *PYTHON_ONLY), "trust"
    )
    assert not marker.exists()
    machine.cli("config", "trust", "--yes")
    assert machine.cli("doctor", *PYTHON_ONLY).returncode == 0
    assert marker.exists()


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_registration_from_configure_client_passes(machine, name):
    assert machine.cli("configure-client", name).returncode == 0
    assert "starts this sandcell" in finding(machine.cli("doctor", *PYTHON_ONLY), "ok", name)


def test_a_registration_whose_command_is_gone_fails(machine):
    register_in_project(machine, machine.outside / "gone\x1b[2K")
    done = machine.cli("doctor", *PYTHON_ONLY)
    assert r"gone\x1b[2K is not a program" in failure(done, "claude")
    assert "sandcell configure-client claude --directory ." in done.stdout


@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (("serve", "-c", "sandbox.profil=workspace"), "profil"),
        (("sandbox", "--no-sandbox", "--", "touch", "ran"), "not those of `serve`"),
    ],
)
def test_a_registration_with_wrong_arguments_fails_without_being_run(machine, args, problem):
    register_in_project(machine, machine.binary, *args)
    assert problem in failure(machine.cli("doctor", *PYTHON_ONLY), "claude")
    assert not (machine.project / "ran").exists()


def test_another_program_in_a_projects_registration_is_not_run(machine):
    register_in_project(machine, "touch", "ran")
    assert "not tried" in finding(machine.cli("doctor", *PYTHON_ONLY), "note", "claude")
    assert not (machine.project / "ran").exists()
