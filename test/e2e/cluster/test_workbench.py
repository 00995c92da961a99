"""The `send` tool behaves through a real sshd and a real Slurm as it does on this machine."""

import hashlib

import pytest

from remote.test_workbench import *  # noqa: F403 (those tests run here too, with these fixtures)
from support.copies import saved
from support.python_index import PythonIndex

pytestmark = pytest.mark.full

NOISE = """
import hashlib, numpy, matplotlib.pyplot as plt
plt.figure(figsize=(8, 8), dpi=100).figimage(numpy.random.default_rng(1).random((800, 800, 3)))
plt.show()
print(hashlib.sha256({text!r}.encode()).hexdigest())
"""


@pytest.fixture(params=["ssh", "slurm"])
def placement(request):
    return request.param


@pytest.fixture
def server(cluster, placement):
    return cluster.machine, cluster.serve(placement, sandbox={"profile": "workspace"})


@pytest.fixture
def client(server):
    return server[1]


def test_megabytes_of_code_and_of_image_cross_unchanged(client):
    text = "é☃\r\n~." * 300_000
    reply = client.python(NOISE.format(text=text)).ok().plots(1)
    reply.has(hashlib.sha256(text.encode()).hexdigest())
    assert len(reply.images[0]) > 1_000_000
    assert reply.images[0].endswith(b"IEND\xaeB`\x82")


def test_undo_takes_back_a_cell(client):
    saved(client, "python", "x = 6")
    saved(client, "python", "x = 0")
    client.python("x * 7", control="undo").ok().has("[restored", "42")


def test_requirements_come_from_an_index_that_the_far_side_reaches(cluster, placement):
    unbound = cluster.slurm.network.socket() if placement == "slurm" else None
    index = cluster.machine.enter_context(PythonIndex(unbound=unbound))
    index.add_wheel("alpha", "4.2")
    cluster.machine.file(
        cluster.machine.home / ".config/pip/pip.conf", f"[global]\nindex-url = {index.simple}\n"
    )
    client = cluster.serve(placement)
    client.python("import alpha; alpha.version", requirements={"python": ["alpha"]}).has("'4.2'")


def test_the_gateways_policy_is_enforced_there(cluster, placement):
    machine = cluster.machine
    secret, plain = machine.file("secret.txt"), machine.file("plain.txt")
    client = cluster.serve(
        placement, sandbox={"profile": "workspace", "filesystem": {"deny": [str(secret)]}}
    )
    variable = {"ssh": "SSH_CONNECTION", "slurm": "SLURM_JOB_ID"}[placement]
    client.python(f"import os; {variable!r} in os.environ").has("True")
    assert client.can_read(plain) and not client.can_read(secret)
    assert client.can_write("new.txt") and not client.can_write(machine.outside / "new.txt")
    # With a credential from MUNGE, code could submit a job that has no sandbox.
    munge = cluster.slurm.root / "munge.socket"
    assert munge.is_socket()
    assert not client.can(f"socket.socket(socket.AF_UNIX).connect({str(munge)!r})")
