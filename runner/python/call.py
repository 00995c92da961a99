"""Runs the program on standard input once, for the per-call `python` tool.

It may be started long before the program arrives.
"""

import sys

FILENAME = "<code>"


def show_failure(error: BaseException, source: str) -> None:
    """Print the traceback with the program's lines, and without this file's frame."""
    import linecache
    import traceback

    linecache.cache[FILENAME] = (len(source), None, source.splitlines(keepends=True), FILENAME)
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    traceback.print_exception(type(error), error, frames)


def main() -> None:
    program = type(sys)("__main__")
    sys.modules["_sandcell_call"] = sys.modules["__main__"]
    sys.modules["__main__"] = program
    sys.argv[:] = ["-c"]
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = ""
    source = sys.stdin.buffer.read().decode()
    try:
        exec(compile(source, FILENAME, "exec"), vars(program))
    except SystemExit:
        raise
    except BaseException as error:
        show_failure(error, source)
        sys.exit(1)


if __name__ == "__main__":
    main()
