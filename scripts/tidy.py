"""Runs clang-tidy on the given files, except those that it has already found clean.

A clean verdict is kept under a hash of the tool's version, its configuration, the compiler flags,
and the file with the project headers that it includes. The clone's path is left out of the hash,
so clones share verdicts.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
UNIT_TESTS = ROOT / "test/unit"
PROJECT_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


def read_flags(build: Path) -> dict[Path, list[str]]:
    """The flags that decide how each source is parsed."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = [
            word
            for before, word in zip(words, words[1:], strict=False)
            if word.startswith(("-D", "-I", "-isystem", "-std=")) or before == "-isystem"
        ]
    return flags


def with_headers(source: Path) -> set[Path]:
    found, pending = {source}, [source]
    while pending:
        file = pending.pop()
        for name in PROJECT_INCLUDE.findall(file.read_bytes()):
            places = (base / name.decode() for base in (file.parent, ROOT, UNIT_TESTS))
            headers = {path.resolve() for path in places if path.is_file()} - found
            found |= headers
            pending += headers
    return found


class Tidy:
    def __init__(self, build: Path, cache: Path) -> None:
        self.cache = cache
        self.flags = read_flags(build)
        # For headers and fuzzers, which this build does not compile: a unit test sees every folder.
        self.default_flags = next(
            flags for path, flags in self.flags.items() if path.is_relative_to(UNIT_TESTS)
        )
        version = subprocess.check_output([TIDY, "--version"], text=True)
        self.setup = [re.findall(r"version \S+", version), (ROOT / ".clang-tidy").read_text()]

    def verdict(self, source: Path, command: list[str]) -> Path:
        contents = [
            (str(file), hashlib.sha256(file.read_bytes()).hexdigest())
            for file in sorted(with_headers(source))
        ]
        inputs = json.dumps([self.setup, command, contents], ensure_ascii=False)
        return self.cache / hashlib.sha256(inputs.replace(f"{ROOT}/", "").encode()).hexdigest()

    def check(self, source: Path) -> bool:
        flags = self.flags.get(source, self.default_flags)
        command = [TIDY, "--quiet", str(source), "--", "-xc++", *flags]
        verdict = self.verdict(source, command)
        if verdict.exists():
            return True
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        if verdict == self.verdict(source, command):  # Unless it was edited meanwhile.
            verdict.touch()
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a configured build directory")
    parser.add_argument("--cache", type=Path, required=True, help="where verdicts are kept")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    for file in arguments.files:
        if not file.is_file():
            parser.error(f"{file} is not a file")

    arguments.cache.mkdir(parents=True, exist_ok=True)
    tidy = Tidy(arguments.build, arguments.cache)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(tidy.check, (file.resolve() for file in arguments.files)))
    print(f"{sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
