"""What is particular to a real ssh."""

import os
import signal
import subprocess

import pytest

from support import WAIT_SECONDS, Reply
from support.cluster import recipe
from support.copies import wait_for_end

pytestmark = pytest.mark.full


def children(pid):
    listing = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True, text=True)
    return {int(word) for word in listing.stdout.split()}


def family(pid):
    return {member for child in children(pid) for member in (child, *family(child))}


@pytest.mark.parametrize("placement", ["ssh", "ssh-slurm"])
def test_a_command_with_spaces_and_quotes_survives_the_login_shell(cluster, placement):
    command = cluster.machine.outside / 'it\'s "my" $HOME; `bin` *' / "sand cell"
    command.parent.mkdir()
    command.symlink_to(cluster.machine.binary)
    client = cluster.machine.serve(
        placements={placement: recipe(placement) | {"command": str(command)}}
    )
    client.python("import os; os.getcwd()").ok().has(str(cluster.machine.project))


def test_a_refused_login_and_a_missing_command_are_reported_in_their_own_words(cluster):
    absent = recipe("ssh") | {"command": "no-sandcell"}
    cluster.machine.serve(placements={"ssh": absent}).python("1").fails().has("no-sandcell")
    (cluster.sshd.root / "user_key.pub").unlink()
    cluster.serve("ssh").python("1").fails().has("could not start", "Permission denied")


def test_a_lost_connection_is_reported_and_the_next_cell_makes_another(cluster):
    client = cluster.serve("ssh")
    client.begin(python="import time; x = 1; time.sleep(999)")
    [connection] = children(cluster.sshd.process.pid)
    started = family(connection)
    client.python("x = 6", session="other").ok()
    waiting = client.start_send(timeout_ms=WAIT_SECONDS * 900)
    # For an ordinary user, sshd has a second process, which holds the connection.
    logins = subprocess.run(["pgrep", "-P", str(connection), "sshd"], capture_output=True)
    os.kill(int(logins.stdout or connection), signal.SIGKILL)
    Reply(client.wait(waiting)).fails().has("[worker died", "status 255")
    wait_for_end(started)
    client.python("x * 7", session="other").ok().has("42")
    client.python("'x' in dir()").ok().has("False")


def test_killing_the_gateway_leaves_nothing_on_the_other_machine(cluster):
    client = cluster.serve("ssh")
    client.begin(python="import time; time.sleep(999)")
    started = family(cluster.sshd.process.pid)
    assert started
    client.process.kill()
    wait_for_end(started)
