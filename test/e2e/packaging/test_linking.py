"""What the build needs, and what the executables need of the machine that they are taken to."""

import re
import subprocess
from pathlib import Path

import pytest

from support import BINARY, REPOSITORY, StdioClient
from support.certificates import Authority
from support.web import Origin, proxied


@pytest.mark.parametrize("name", ["sandcell", "sandcell-guest"])
def test_an_executable_needs_no_library_but_glibc(name):
    headers = subprocess.check_output(["objdump", "-p", BINARY.with_name(name)], text=True)
    needed = set(re.findall(r"NEEDED +(lib[^.]+)", headers))
    assert {"libc"} <= needed <= {"libc", "libm"}


def test_missing_build_dependencies_are_named_with_the_command_that_installs_them(machine):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "OpenSSL")]
    command = ["cmake", "-G", "Ninja", "-S", REPOSITORY, "-B", machine.outside, *hidden]
    result = subprocess.run(command, env=machine.env, capture_output=True, text=True)
    assert result.returncode != 0
    assert "Building sandcell needs CLI11, OpenSSL 3." in result.stderr
    assert "sudo apt-get install libcli11-dev libssl-dev\n" in result.stderr


@pytest.mark.parametrize("trusted", [True, False])
def test_the_systems_certificates_are_found_without_debians_openssl_directory(machine, trusted):
    authority = Authority(machine.outside / "authority.pem")
    origin = machine.enter_context(Origin(tls=authority.server_context()))
    roots = authority if trusted else Authority(machine.outside / "other.pem")
    bundle = Path("/etc/ssl/certs/ca-certificates.crt")
    elsewhere = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/usr/lib/ssl"]
    elsewhere += ["--ro-bind", roots.path, bundle, "--die-with-parent"]
    inspected = proxied(http_rules=[{"host": "127.0.0.1", "methods": ["GET"], "path": "/*"}])
    client = StdioClient(machine.spawn(wrapper=elsewhere, sandbox=inspected)).initialize()
    assert client.can(f"urllib.request.urlopen('https://{origin.address}/')") == trusted
