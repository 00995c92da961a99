import subprocess

from support.client import StdioClient

REFUSED_OFTEN = """
import urllib.error, urllib.request
refused = 0
for _ in range(1500):
    try:
        urllib.request.urlopen("http://unlisted.invalid/")
    except urllib.error.HTTPError:
        refused += 1
refused
"""


def test_a_log_that_nobody_reads_does_not_stop_the_server(machine):
    command = [machine.binary, "serve", "-c", "sandbox.network={proxy: {}}"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = subprocess.Popen(command, cwd=machine.project, env=machine.env, **pipes)
    machine.callback(server.wait)
    machine.callback(server.terminate)
    StdioClient(server).initialize().python(REFUSED_OFTEN).has("1500")
