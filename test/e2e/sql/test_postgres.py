"""A real PostgreSQL server, reached through its Unix socket."""

import os
import pwd
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import WAIT_SECONDS, until

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def socket():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory(prefix="sandcell-pg-", dir="/var/tmp") as directory:
        options = {"cwd": directory, "env": {"LANG": "C.UTF-8"}}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(directory, nobody.pw_uid, nobody.pw_gid)
            os.chmod(directory, 0o755)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        initdb = [programs / "initdb", "-D", "data", "-U", "tester", "-A", "trust", "--no-sync"]
        subprocess.run(initdb, check=True, **options)
        command = [programs / "postgres", "-D", "data", "-k", directory, "-h", "", "-F"]
        server = subprocess.Popen(command, **options)
        try:
            probe = [programs / "pg_isready", "-q", "-h", directory, "-U", "tester"]
            until(lambda: subprocess.run(probe, **options).returncode == 0, "PostgreSQL to start")
            yield Path(directory, ".s.PGSQL.5432")
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(WAIT_SECONDS)


def connect(machine, socket, allowed, autocommit=True):
    network = {"proxy": {}, "sockets": {"unix_sockets": [str(path) for path in allowed]}}
    client = machine.serve(sandbox={"network": network})
    address = f"host={socket.parent} user=tester dbname=postgres"
    opening = f"psycopg.connect({address!r}, autocommit={autocommit})"
    return client, client.python(f"import psycopg\n_console.sql_connection({opening})")


@pytest.mark.parametrize("autocommit", [True, False])
def test_cells_run_on_postgres_through_an_allowed_socket(machine, socket, autocommit):
    client, reply = connect(machine, socket, [socket], autocommit)
    reply.has("[done")
    client.sql("""
        create temp table t (n int, s text);
        create function pg_temp.twice(n int) returns int
            as $$ begin return 2 * n; end $$ language plpgsql;
        insert into t values (21, '100%');
        select pg_temp.twice(n), s from t
    """).has("1 row affected", "int4", "text", "42", "100%", "(1 row)")
    client.sql("select generate_series(1, 1000000000000)").has("(at least ")
    client.sql("select nope").ok().has('"nope" does not exist').lacks("Traceback")
    client.begin("begun", sql="rollback; select 'begun'; select pg_sleep(3600)")
    client.send(control="interrupt").has("[interrupted")
    client.sql("rollback; select 6 * 7").has("42")


def test_a_connection_outlives_a_checkpoint_but_not_the_return_to_it(machine, socket):
    client, _ = connect(machine, socket, [socket])
    client.send()  # Takes the checkpoint.
    client.sql("select 6 * 7").has("42")
    client.send(control="undo").has("Did not survive", "the connection of SQL cells")
    client.sql("select 6 * 7").has("OperationalError")


def test_postgres_is_out_of_reach_without_the_grant(machine, socket):
    _, reply = connect(machine, socket, [])
    reply.has("OperationalError", "[sandbox", "unix_sockets")
