"""Notes what the worker has open, and has a copy let go of it."""

from _stat import S_ISCHR, S_ISDIR, S_ISREG
from posix import (
    O_PATH,
    O_RDONLY,
    close,
    dup2,
    fstat,
    get_blocking,
    get_inheritable,
    listdir,
    major,
    open,
    read,
    readlink,
    set_blocking,
    stat_result,
)
from time import sleep, time

from .. import streams
from ..channel import channel

_MEMORY_DEVICES = 1  # The major number of /dev/null, /dev/zero and /dev/urandom.
_CLOCK_TICK_SECONDS = 0.01  # Writes that are closer than this may leave the same mtime.


class File:
    """A regular file or a directory, and what it takes to open it again."""

    def __init__(self, fd: int, status: stat_result) -> None:
        info = read_proc(f"fdinfo/{fd}")
        _, offset, _, flags, *_ = info.split()
        self.offset, self.flags = int(offset), int(flags, 8)
        self.was_locked = b"\nlock:" in info
        self.version = version(status)
        self.duplicate_of: int | None = None
        self.handle = -1  # In a copy: O_PATH, which follows the file without holding it open.
        if 0 < (rest_of_tick := status.st_mtime + _CLOCK_TICK_SECONDS - time()) < 1:
            sleep(min(rest_of_tick, _CLOCK_TICK_SECONDS))


class Survey:
    """Made in the live worker, since a child does not see its parent's locks."""

    def __init__(self, without: int) -> None:
        self.inheritable: dict[int, bool] = {}
        self.standard: dict[int, int] = {}  # Duplicates of stdin (0) and of the output pipe (1).
        self.harmless: dict[int, str] = {}
        self.files: dict[int, File] = {}
        self.targets: dict[int, str] = {}  # Of the files, and of all that cannot come back.
        pipes = {fstat(streams.SPARE_INPUT)[1:3]: 0, fstat(streams.SPARE_OUTPUT)[1:3]: 1}
        for fd, status in _open_descriptors():
            if fd in (without, channel.fd, streams.LINE):
                continue
            self.inheritable[fd] = get_inheritable(fd)
            if status[1:3] in pipes:
                self.standard[fd] = pipes[status[1:3]]
            elif S_ISCHR(status.st_mode) and major(status.st_rdev) == _MEMORY_DEVICES:
                self.harmless[fd] = readlink(f"/proc/self/fd/{fd}")
            else:
                self.targets[fd] = readlink(f"/proc/self/fd/{fd}")
                is_file = S_ISREG(status.st_mode) or S_ISDIR(status.st_mode)
                if is_file and self.targets[fd].startswith("/"):
                    self.files[fd] = File(fd, status)
        self._find_duplicates()

    def release(self, keep: "tuple[int, ...]") -> None:
        """Keeps every number taken, so that an old object gets EBADF and never a new file."""
        held = [fd for fd, _ in _open_descriptors() if fd not in keep and fd not in self.harmless]
        for fd, file in self.files.items():
            file.handle = open(f"/proc/self/fd/{fd}", O_PATH)
        dead = open("/dev/null", O_PATH)
        for fd in held:
            dup2(dead, fd, inheritable=False)
        close(dead)

    def _find_duplicates(self) -> None:
        alike: dict[object, list[int]] = {}
        for fd, file in self.files.items():
            if not file.flags & O_PATH:
                earlier = alike.setdefault((file.version, file.offset), [])
                file.duplicate_of = next((each for each in earlier if _are_one(each, fd)), None)
                earlier.append(fd)


def version(status: stat_result) -> "tuple[int, ...]":
    """Differs once a file has been written to or deleted. A directory may change freely."""
    identity = status.st_dev, status.st_ino
    if S_ISDIR(status.st_mode):
        return identity
    return (*identity, status.st_size, status.st_mtime_ns, status.st_nlink > 0)


def read_proc(name: str) -> bytes:
    fd = open(f"/proc/self/{name}", O_RDONLY)
    try:
        return read(fd, 4096)
    finally:
        close(fd)


def _are_one(first: int, second: int) -> bool:
    """Duplicates share O_NONBLOCK, which means nothing to a file."""
    blocks = get_blocking(first)
    if get_blocking(second) != blocks:
        return False
    set_blocking(first, not blocks)
    followed = get_blocking(second) != blocks
    set_blocking(first, blocks)
    return followed


def _open_descriptors() -> "list[tuple[int, stat_result]]":
    found = []
    for fd in map(int, listdir("/proc/self/fd")):
        try:
            found.append((fd, fstat(fd)))
        except OSError:  # The listing's own.
            pass
    return found
