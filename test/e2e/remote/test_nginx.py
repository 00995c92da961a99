"""Long calls behind a real nginx, which buffers answers and cuts a silent one."""

import dataclasses
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from support import TRANSPORTS, Reply, until
from support.tools import require

pytestmark = pytest.mark.full

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path body;
  proxy_temp_path proxy;
  fastcgi_temp_path fastcgi;
  scgi_temp_path scgi;
  uwsgi_temp_path uwsgi;
  server {{
    listen 127.0.0.1:{port};
    location / {{
      proxy_pass {upstream};
      proxy_http_version {http_version};
      proxy_read_timeout {seconds}s;
    }}
  }}
}}
"""

WAIT_FOR_RELEASE = """
import os, time
open('begun-{name}', 'w').close()
while not os.path.exists('release'):
    time.sleep(0.05)
6 * 7
"""


def behind_nginx(machine, endpoint, seconds, http_version="1.1"):
    program = require(Path(shutil.which("nginx") or "/usr/sbin/nginx"))
    # nginx cannot pick a free port. This socket keeps one for it, and never listens.
    reserved = machine.enter_context(socket.socket())
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    port = reserved.getsockname()[1]
    text = CONFIGURATION.format(
        port=port, upstream=endpoint.url, seconds=seconds, http_version=http_version
    )
    path = machine.file(machine.outside / "nginx.conf", text)
    command = [program, "-p", machine.outside, "-c", path, "-e", "stderr"]
    nginx = machine.enter_context(subprocess.Popen(command))
    machine.callback(nginx.kill)
    until(lambda: (machine.outside / "nginx.pid").exists() or nginx.poll(), "nginx to listen")
    return dataclasses.replace(endpoint, url=f"http://127.0.0.1:{port}")


def start_long_calls(machine, endpoint, meta):
    calls = {}
    for name in TRANSPORTS:
        client = endpoint.client(name)
        arguments = {"python": WAIT_FOR_RELEASE.format(name=name), "timeout_ms": 600_000}
        params = {"name": "send", "arguments": arguments, "_meta": meta}
        calls[client] = client.start("tools/call", params)
        until((machine.project / f"begun-{name}").exists, "the cell to begin")
    return calls


def finish(machine, calls):
    machine.file("release")
    for client, number in calls.items():
        Reply(client.wait(number)).ok().has("42")


@pytest.fixture
def endpoint(machine):
    return machine.listen(sandbox={"profile": "workspace"})


@pytest.mark.parametrize("http_version", ["1.0", "1.1"])
def test_progress_arrives_while_a_call_outlasts_the_read_timeout(machine, endpoint, http_version):
    proxied = behind_nginx(machine, endpoint, 10, http_version)
    calls = start_long_calls(machine, proxied, {"progressToken": "long"})

    def seconds_reported(client):
        return max((note["params"]["progress"] for note in client.notifications), default=0)

    until(lambda: min(map(seconds_reported, calls)) > 10, "progress past the timeout")
    finish(machine, calls)


def test_keep_alives_hold_a_call_that_asks_for_no_progress(machine, endpoint):
    calls = start_long_calls(machine, behind_nginx(machine, endpoint, 25), {})
    time.sleep(27)  # What is awaited is that nothing happens.
    finish(machine, calls)
