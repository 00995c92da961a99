"""Each package, in a system with only bubblewrap and Python, and no network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import StdioClient
from support.installing import HEAVY, package, prepared, run

pytestmark = HEAVY


@pytest.fixture
def packages(machine):
    """A directory that the clean system sees as /packages."""
    directory = machine.outside / "packages"
    directory.mkdir()
    return directory


@pytest.fixture
def serve(machine, packages):
    def start(as_user, as_root="true"):
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        unshare = ["unshare", "--mount", "--net", "--pid", "--kill-child"]
        script = Path(__file__).with_name("in_clean_root.sh")
        root = prepared("SANDCELL_TEST_CLEAN_ROOT")
        command = [*sudo, *unshare, script, root, packages, machine.project, as_root, as_user]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        machine.callback(process.wait)
        machine.callback(process.stdin.close)
        client = StdioClient(process)
        client.wait(client.start("ping"), seconds=600)  # The installation comes first.
        return client.initialize()

    return start


def check_a_cell_runs_sandboxed_as_a_user(client):
    client.python("import os, shutil; 6 * 7, os.getuid(), shutil.which('c++')").has(
        "(42, 1000, None)"
    )
    assert not client.can_write("/home/user/file")
    assert client.can("open(os.environ['TMPDIR'] + '/file', 'w').close()")


def test_the_wheel_installs_with_its_python_client_and_runs_a_cell(machine, packages, serve):
    run(machine, sys.executable, "-m", "pip", "download", "--dest", packages, package(".whl"))
    client = serve("""
        python3 -m venv env
        env/bin/pip install --no-index --find-links /packages /packages/sandcell-*.whl >&2
        env/bin/python -c 'from sandcell import Console'
        exec env/bin/sandcell serve
    """)
    check_a_cell_runs_sandboxed_as_a_user(client)


def test_the_debian_package_installs_and_runs_a_cell(packages, serve):
    shutil.copy(package(".deb"), packages)
    install = "dpkg --install /packages/*.deb; test -f /usr/lib/systemd/system/sandcell.service"
    check_a_cell_runs_sandboxed_as_a_user(serve("exec sandcell serve", as_root=install))


def test_the_tarball_unpacks_into_a_home_and_runs_a_cell(packages, serve):
    shutil.copy(package(".tar.gz"), packages)
    client = serve("""
        mkdir -p ~/.local
        tar -xf /packages/*.tar.gz -C ~/.local --strip-components 1
        exec ~/.local/bin/sandcell serve
    """)
    check_a_cell_runs_sandboxed_as_a_user(client)
