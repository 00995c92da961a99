"""Jobs that wait, fail and end, under a real Slurm."""

import re

import pytest

from support import WAIT_SECONDS, Reply, until
from support.cluster import recipe

pytestmark = pytest.mark.full

both_ways = pytest.mark.parametrize("placement", ["slurm", "ssh-slurm"])


def job_of(client, **arguments):
    cell = "import os; print(os.environ['SLURM_JOB_ID'])"
    return client.python(cell, **arguments).ok().text.split()[-1]


def queue_a_cell(client, reason):
    client.send(python="6 * 7", timeout_ms=20).ok().has("[running")
    return client.poll_until(f"is queued: {reason}")


def wait_for_empty_queue(cluster):
    until(lambda: not cluster.slurm.jobs(), "the queue to empty")


@both_ways
def test_a_queued_cell_gives_the_reason_and_runs_when_its_job_starts(cluster, placement):
    client = cluster.serve(placement, "--hold")
    told = queue_a_cell(client, "JobHeld")
    [job] = cluster.slurm.jobs()
    assert f"job {job} is queued" in told
    cluster.slurm.run("scontrol", "release", job)
    client.poll_until("42")


@both_ways
@pytest.mark.parametrize("how", ["interrupt", "close", "kill"])
def test_giving_up_a_queued_job_takes_it_off_the_queue(cluster, placement, how):
    client = cluster.serve(placement, "--begin=now+1hour")
    queue_a_cell(client, "BeginTime")
    if how == "kill":
        client.process.kill()
    else:
        client.send(control=how).ok()
    wait_for_empty_queue(cluster)


@both_ways
def test_closing_a_session_and_killing_the_gateway_each_free_a_running_job(cluster, placement):
    client = cluster.serve(placement)
    first, second = job_of(client, session="a"), job_of(client, session="b")
    assert sorted(cluster.slurm.jobs()) == [first, second]
    client.send(session="a", control="close").ok()
    until(lambda: cluster.slurm.jobs() == [second], "the first job to end")
    client.begin(python="import time; time.sleep(999)", session="b")
    client.process.kill()
    wait_for_empty_queue(cluster)


def lose_node(slurm, job):
    slurm.kill_node("n1")
    # What the controller does by itself after SlurmdTimeout, which is five minutes.
    slurm.run("scontrol", "update", "NodeName=n1", "State=DOWN", "Reason=killed")


def cancel(slurm, job):
    slurm.run("scancel", job)


def expire(slurm, job):
    slurm.run("scontrol", "update", f"JobId={job}", "EndTime=now+5")


@pytest.mark.parametrize(
    ("end", "cause"),
    [
        # Which of its messages srun has time to print varies.
        (lose_node, "Node failure on n1|Job step aborted|task 0: Killed"),
        (cancel, "CANCELLED|Job step aborted"),
        # The controller looks for expired jobs only twice a minute.
        pytest.param(expire, "TIME LIMIT", marks=pytest.mark.heavy),
    ],
    ids=["node", "scancel", "time"],
)
def test_a_job_that_ends_in_a_cell_says_why_and_costs_only_its_session(cluster, end, cause):
    client = cluster.machine.serve(
        placements={"any": recipe("slurm"), "n2": recipe("slurm", "--nodelist=n2")}
    )
    job = job_of(client)
    assert cluster.slurm.jobs("--nodelist=n1") == [job]
    client.python("x = 6", session="other", placement="n2").ok()
    client.begin(python="import time; x = 1; time.sleep(999)")
    waiting = client.start_send(timeout_ms=WAIT_SECONDS * 900)
    end(cluster.slurm, job)
    reply = Reply(client.wait(waiting)).fails().has("[worker died")
    # On a very slow node, the worker's own end is told first.
    until(lambda: re.search(cause, reply.text + client.send().text), f"the cause, after {reply}")
    client.python("x * 7", session="other").ok().has("42")
    client.python("'x' in dir()").ok().has("False")
    assert job_of(client) != job


def test_a_request_that_slurm_refuses_is_reported_in_its_words(cluster):
    client = cluster.serve("slurm", "--partition=nope")
    client.python("1").fails().has("could not start", "invalid partition", "Nothing ran")


def test_a_job_of_several_tasks_is_refused_since_each_would_run_the_cell(cluster):
    client = cluster.serve("slurm", "--ntasks=2", sandbox={"profile": "workspace"})
    client.python("open('ran', 'w')").fails().has("--ntasks=1")
    assert not (cluster.machine.project / "ran").exists()
    wait_for_empty_queue(cluster)


def test_a_gateway_inside_a_job_uses_that_job_unless_the_launcher_leaves_it(cluster):
    placements = {"step": recipe("slurm", "--overlap"), "job": recipe("own-job")}
    inside = [cluster.slurm.bin / "salloc", "--quiet", "--ntasks=2", "--mem=8G"]
    client = cluster.machine.serve(wrapper=inside, placements=placements)
    [outer] = cluster.slurm.jobs()
    assert job_of(client, session="a") == job_of(client, session="b") == outer
    assert job_of(client, session="c", placement="job") != outer
    client.process.stdin.close()
    wait_for_empty_queue(cluster)
