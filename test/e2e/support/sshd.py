"""A real sshd on loopback, with keys and a home of its own. The benchmark uses it too."""

import os
import pwd
import socket
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from .daemons import IS_ROOT, start_daemon, unpacked

_SERVER = """
ListenAddress 127.0.0.1:{port}
HostKey {root}/host_key
AuthorizedKeysFile {root}/user_key.pub
AuthenticationMethods publickey
PidFile {root}/sshd.pid
StrictModes no
PermitUserRC no
SetEnv {variables}
"""

_CLIENT = """
Host *
  HostName 127.0.0.1
  Port {port}
  IdentityFile {root}/user_key
  IdentityAgent none
  IdentitiesOnly yes
  HostKeyAlias private
  UserKnownHostsFile {root}/known_hosts
  GlobalKnownHostsFile none
"""

# As root, sshd needs the account and the directory that its package would have made.
_AS_IF_INSTALLED = """
mount -n --bind "$0" /etc/passwd && mount -n -t tmpfs -o mode=755 run /run && mkdir /run/sshd &&
exec "$@"
"""


class Sshd(ExitStack):
    """`[*sshd.ssh, ANY_HOST, COMMAND]` runs a command there, as the current user.

    Logins get the variables in `env`. `settings` are further lines of sshd_config.
    """

    def __init__(self, env: Mapping[str, str] | None = None, settings: Sequence[str] = ()) -> None:
        super().__init__()
        scratch = tempfile.TemporaryDirectory(
            prefix="sandcell-sshd-", dir="/var/tmp", ignore_cleanup_errors=True
        )
        self.root = Path(self.enter_context(scratch))
        self.home = self.root / "home"
        self.home.mkdir()
        self.log = self.root / "sshd.log"
        self.ssh = ["ssh", "-F", str(self.root / "ssh_config")]
        self.port = self._reserve_port()
        self._make_keys()
        variables = {"HOME": str(self.home), **(env or {})}
        values = {
            "root": self.root,
            "port": self.port,
            "variables": " ".join(f'"{name}={value}"' for name, value in variables.items()),
        }
        (self.root / "ssh_config").write_text(_CLIENT.format(**values))
        (self.root / "sshd_config").write_text("\n".join([*settings, _SERVER.format(**values)]))
        command = [unpacked("usr/sbin/sshd"), "-D", "-e", "-f", self.root / "sshd_config"]
        self.process = start_daemon(
            self, [*self._wrapper(), *command], self.log, (self.root / "sshd.pid").exists
        )

    def _reserve_port(self) -> int:
        """sshd cannot pick a free port. This socket keeps one for it, and never listens."""
        reserved = self.enter_context(socket.socket())
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        return int(reserved.getsockname()[1])

    def _make_keys(self) -> None:
        for name in ("host_key", "user_key"):
            keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", str(self.root / name)]
            subprocess.run(keygen, check=True)
        host_key = (self.root / "host_key.pub").read_text()
        (self.root / "known_hosts").write_text(f"private {host_key}")

    def _wrapper(self) -> list[object]:
        if not IS_ROOT:
            return []
        accounts = self.root / "passwd"
        accounts.write_text(
            f"{pwd.getpwuid(os.geteuid()).pw_name}:*:0:0::{self.home}:/bin/sh\n"
            "sshd:*:65534:65534::/run/sshd:/usr/sbin/nologin\n"
        )
        return ["unshare", "--mount", "sh", "-c", _AS_IF_INSTALLED, accounts]
