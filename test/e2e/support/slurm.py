"""A real Slurm of two nodes. It listens on every interface, so it gets a network of its own."""

import os
import pwd
import shlex
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from .daemons import IS_ROOT, start_daemon, unpacked
from .network_namespace import NetworkNamespace
from .waiting import WAIT_SECONDS

_NODES = ("n1", "n2")
_COMMANDS = ("srun", "salloc", "squeue", "scancel", "scontrol", "sinfo")

# The ports are fixed, as nothing else is in the namespace.
_CONFIGURATION = """
ClusterName=tests
SlurmctldHost=localhost(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={root}/munge.socket
PluginDir={plugins}
PlugStackConfig={root}/plugstack.conf
MailProg=/bin/true
StateSaveLocation={root}/state
SlurmctldPidFile={root}/slurmctld.pid
SlurmdPidFile={root}/%n.pid
SlurmdSpoolDir={root}/%n
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1024
SlurmdParameters=config_overrides
ReturnToService=2
MessageTimeout=100
NodeName=n1 NodeHostname=n1 NodeAddr=127.0.0.1 Port=7001 CPUs=16 RealMemory=65536
NodeName=n2 NodeHostname=n2 NodeAddr=127.0.0.1 Port=7002 CPUs=16 RealMemory=65536
PartitionName=interactive Nodes=ALL Default=YES
"""

# A job is in the namespace already, and an ordinary user cannot enter it twice.
_WRAPPER = """#!/bin/sh
[ "$SLURM_CONF" = {root}/slurm.conf ] && exec {run} "$@"
exec {enter} {run} "$@"
"""


class Slurm(ExitStack):
    """`bin` holds srun and the other commands, already pointed at this cluster."""

    def __init__(self) -> None:
        super().__init__()
        scratch = tempfile.TemporaryDirectory(
            prefix="sandcell-slurm-", dir="/var/tmp", ignore_cleanup_errors=True
        )
        self.root = Path(self.enter_context(scratch))
        self.bin = self.root / "bin"
        # With only 127.0.0.1, getaddrinfo tells Slurm that there is no IPv4.
        self.network = self.enter_context(NetworkNamespace("127.0.0.2"))
        self._nodes: dict[str, subprocess.Popen[bytes]] = {}
        plugins = unpacked("usr/lib/*/slurm-wlm")
        configuration = self.root / "slurm.conf"
        user = pwd.getpwuid(os.geteuid()).pw_name
        configuration.write_text(_CONFIGURATION.format(root=self.root, user=user, plugins=plugins))
        # Neither plugin is used, but the one for v2 would ask systemd for a scope as it loads.
        (self.root / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        self._variables = ["env", f"SLURM_CONF={configuration}", f"LD_LIBRARY_PATH={plugins}"]
        self._write_commands()
        self._start_munge()
        self._start("slurmctld", "slurmctld", "-D", "-c", is_ready=self._answers)
        for node in _NODES:
            self._start_node(node)

    def run(self, command: str, *arguments: object) -> str:
        words = [self.bin / command, *map(str, arguments)]
        return subprocess.check_output(words, text=True, timeout=WAIT_SECONDS).strip()

    def jobs(self, *filters: str) -> list[str]:
        """The ids of those that wait, run or have yet to give up their resources."""
        return self.run("squeue", "--noheader", "--format=%i", *filters).split()

    def kill_node(self, node: str) -> None:
        """SIGKILL for slurmd and all that it has started."""
        self._nodes[node].kill()
        self._nodes[node].wait()

    def _start_node(self, node: str) -> None:
        def is_idle() -> bool:
            return self.run("sinfo", "--noheader", "--format=%t", f"--nodes={node}") == "idle"

        stepd = _daemon("slurmstepd")
        arguments = ["-D", "-c", "-N", node, "-d", stepd]
        self._nodes[node] = self._start(node, "slurmd", *arguments, is_ready=is_idle)

    def _start(self, name, daemon, *arguments, is_ready) -> subprocess.Popen[bytes]:
        # In a pid namespace, so that nothing outlives it. The shell is there to reap orphans.
        user = [] if IS_ROOT else ["--user", "--map-current-user"]
        contained = ["unshare", *user, "--pid", "--mount-proc", "--kill-child"]
        reaped = ["sh", "-c", '"$@"; exit', "sh"]
        command = [*self.network.enter, *contained, *reaped, *self._variables, _daemon(daemon)]
        return start_daemon(self, [*command, *arguments], self.root / f"{name}.log", is_ready)

    def _answers(self) -> bool:
        return "Running as primary" in (self.root / "slurmctld.log").read_text()

    def _start_munge(self) -> None:
        key = self.root / "munge.key"
        key.touch(0o600)
        key.write_bytes(os.urandom(128))
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={self.root}/munge.{ending}" for option, ending in files.items()]
        # It would refuse a socket that other users cannot reach.
        command = [unpacked("usr/sbin/munged"), "--foreground", "--force", *options]
        start_daemon(self, command, self.root / "munged.log", (self.root / "munge.pid").exists)

    def _write_commands(self) -> None:
        self.bin.mkdir()
        for name in _COMMANDS:
            command = shlex.join([*self._variables, str(unpacked(f"usr/bin/{name}"))])
            (self.bin / name).write_text(
                _WRAPPER.format(root=self.root, enter=shlex.join(self.network.enter), run=command)
            )
            (self.bin / name).chmod(0o755)


def _daemon(name: str) -> Path:
    return unpacked(f"usr/sbin/{name}-wlm", f"usr/sbin/{name}")
