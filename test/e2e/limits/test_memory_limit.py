import pytest

NOTICE = "[worker died: Python passed sandbox.limits.memory (256MiB)"
PRELUDE = "import mmap, os, signal, subprocess, sys\nMiB = 2**20\n"
HOG = "import signal; held = [b'x' * 2**24 for _ in range(32)]; signal.pause()"

HOGS = {
    "heap": HOG,
    "child": f"subprocess.run([sys.executable, '-c', {HOG!r}])",
    "many children": "for _ in range(8):\n"
    "    if os.fork() == 0:\n        held = b'x' * (48 * MiB)\n        signal.pause()",
    "shared mapping": "held = mmap.mmap(-1, 512 * MiB)\n"
    "for _ in range(512): held.write(b'x' * MiB)",
    "memfd": "fd = os.memfd_create('held')\nfor _ in range(512): os.write(fd, b'x' * MiB)",
}


@pytest.mark.parametrize("hog", HOGS)
def test_memory_past_the_limit_ends_the_worker_and_names_the_setting(limited, hog):
    client = limited(memory="256MiB")
    client.python(f"{PRELUDE}{HOGS[hog]}\nsignal.pause()").has(NOTICE)
    client.python("6 * 7").ok().has("42")


def test_the_other_language_keeps_its_variables(limited):
    client = limited(memory="256MiB")
    client.r("kept <- 42").ok()
    client.python(HOG).has(NOTICE)
    client.r("kept").ok().has("42")


def test_r_is_stopped_too(limited):
    client = limited(memory="256MiB")
    client.python("kept = 42").ok()
    client.r("held <- rep(1.5, 6e7); Sys.sleep(1000)").has("R passed sandbox.limits.memory")
    client.python("kept").ok().has("42")


def test_a_full_dev_shm_counts_and_is_emptied(limited):
    client = limited(memory="256MiB")
    client.python(
        f"{PRELUDE}os.mkdir('/dev/shm/deep')\nfile = open('/dev/shm/deep/held', 'wb')\n"
        "for _ in range(512): file.write(b'x' * MiB)\nsignal.pause()"
    ).has("[worker died", "sandbox.limits.memory")
    client.python("import os; os.path.exists('/dev/shm/deep/held')").ok().has("False")


def test_pages_that_forks_share_count_once(limited):
    client = limited(memory="256MiB")
    client.python(
        f"{PRELUDE}held = b'x' * (150 * MiB)\n"
        "for _ in range(4):\n    if os.fork() == 0: signal.pause()\n"
        "for _ in range(100): subprocess.run(['sleep', '0.005'])\nprint('survived')"
    ).ok().has("survived")


def test_a_mapped_file_in_dev_shm_counts_once(limited):
    client = limited(memory="256MiB")
    client.python(
        f"{PRELUDE}file = open('/dev/shm/held', 'w+b')\nfile.truncate(150 * MiB)\n"
        "held = mmap.mmap(file.fileno(), 0)\nfor _ in range(150): held.write(b'x' * MiB)\n"
        "subprocess.run(['sleep', '0.5'])\nprint('survived')"
    ).ok().has("survived")


def test_address_space_is_free_so_r_and_numpy_start(limited):
    client = limited(memory="512MiB")
    client.r("sum(1:10)").ok().has("55")
    client.python(
        f"{PRELUDE}import numpy\nreserved = mmap.mmap(-1, 2048 * MiB)\nint(numpy.arange(11).sum())"
    ).ok().has("55")
