"""What the packages hold and promise."""

import platform
import re
import zipfile

import pytest

from support import REPOSITORY
from support.installing import HEAVY, VERSION, package, run

pytestmark = HEAVY


@pytest.fixture
def prefix(machine):
    """The tarball, unpacked, and first on PATH."""
    run(machine, "tar", "-xf", package(".tar.gz"), "--strip-components", 1, cwd=machine.outside)
    machine.env["PATH"] = f"{machine.outside}/bin:{machine.env['PATH']}"
    return machine.outside


def test_the_packages_ask_for_exactly_the_glibc_that_their_symbols_need(machine, prefix):
    symbols = run(machine, "readelf", "--wide", "--dyn-syms", *prefix.glob("bin/*"))
    minor = max(map(int, re.findall(r"@GLIBC_2\.(\d+)", symbols)))
    assert f"-manylinux_2_{minor}_" in package(".whl").name
    assert f"libc6 (>= 2.{minor})" in run(machine, "dpkg-deb", "-f", package(".deb"), "Depends")
    if platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm":
        assert f"glibc 2.{minor} or later" in (REPOSITORY / "docs/install.md").read_text()


def test_every_package_has_the_licences_the_manual_and_the_completions(machine):
    listings = [
        "\n".join(zipfile.ZipFile(package(".whl")).namelist()),
        run(machine, "dpkg-deb", "--contents", package(".deb")),
        run(machine, "tar", "-tf", package(".tar.gz")),
    ]
    wanted = (
        "LICENSE NOTICE.md LGPL-2.1.txt sandcell.1 completions/sandcell _sandcell sandcell.fish"
    )
    for listing in listings:
        assert [name for name in wanted.split() if f"/{name}" not in listing] == []


def test_the_manual_page_is_well_formed(machine, prefix):
    page = prefix / "share/man/man1/sandcell.1"
    run(machine, "mandoc", "-Tlint", "-Wwarning", page)
    text = re.sub(".\b", "", run(machine, "mandoc", "-Tascii", page))
    assert f"sandcell {VERSION}" in text
    assert "configure-client claude|codex" in text


def test_fish_completes_words_and_then_files(machine, prefix):
    machine.file("settings.yaml")
    script = prefix / "share/fish/vendor_completions.d/sandcell.fish"
    lines = ["configure-client cl", "--config-file set"]
    asking = "".join(f"; complete --do-complete 'sandcell {line}'" for line in lines)
    assert run(machine, "fish", "-c", f"source {script}{asking}").split() == [
        "claude",
        "settings.yaml",
    ]


def test_zsh_completes_a_command_line(machine, prefix):
    machine.file(
        machine.home / ".zshrc",
        f"fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -u; PS1='ready>'",
    )
    typing = r"""
        zmodload zsh/zpty
        zpty shell zsh -i
        zpty -r shell seen '*ready>*'
        zpty -w shell $'sandcell config res\t--form\tjs\t > out; echo over $?'
        zpty -r shell seen '*over [0-9]*'
    """
    run(machine, "timeout", 120, "zsh", "-c", typing)
    assert (machine.project / "out").read_text().startswith("{")
