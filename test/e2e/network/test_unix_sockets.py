"""Which of the host's Unix sockets code can reach, with Landlock's right and with the broker."""

import socket
import uuid

import pytest

ALL = "dangerously_allow_all"
MINIMAL = {"filesystem": {"baseline": "minimal"}}


@pytest.fixture(autouse=True, params=["", "8"], ids=["this-kernel", "broker"])
def kernel(request, machine):
    machine.env["SANDCELL_MAX_LANDLOCK_ABI"] = request.param


@pytest.fixture
def service(machine):
    """`service(path)` listens there, and returns the path."""

    def start(path):
        listener = machine.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(path))
        listener.listen()
        return path

    return start


def serve(machine, sockets, **sandbox):
    listed = sockets if sockets == ALL else [str(path) for path in sockets]
    network = {"proxy": {}, "sockets": {"unix_sockets": listed}}
    return machine.serve(sandbox={"network": network, **sandbox})


def reaches(client, path, **arguments):
    return client.can(f"socket.socket(socket.AF_UNIX).connect({str(path)!r})", **arguments)


@pytest.mark.parametrize(
    ("count", "expected"), [(0, [False, False]), (1, [True, False]), (ALL, [True, True])]
)
def test_the_setting_decides_and_the_sandboxs_own_always_work(machine, service, count, expected):
    paths = [service(machine.outside / name) for name in "ab"]
    client = serve(machine, ALL if count == ALL else paths[:count], profile="workspace")
    assert [reaches(client, path) for path in paths] == expected
    assert client.can("own = socket.create_server('own', family=socket.AF_UNIX)")
    assert reaches(client, "own")


@pytest.mark.parametrize("sandbox", [{}, MINIMAL], ids=["host", "minimal"])
def test_a_listed_socket_works_through_a_link_of_the_hosts(machine, service, sandbox):
    (machine.outside / "run").mkdir()
    (machine.outside / "alias").symlink_to("run")
    listed, other = (service(machine.outside / "alias" / name) for name in "ab")
    client = serve(machine, [listed], **sandbox)
    assert reaches(client, listed) and reaches(client, listed.resolve())
    assert not reaches(client, other)


def test_a_leading_tilde_is_the_home_directory(machine, service):
    assert reaches(serve(machine, ["~/a"]), service(machine.home / "a"))


@pytest.mark.parametrize("everything", [False, True], ids=["listed", "all"])
def test_a_denied_path_stays_out_of_reach(machine, service, everything):
    (machine.outside / "private").mkdir()
    paths = [service(machine.outside / name) for name in ("a", "b", "private/c")]
    denied = {"deny": [str(paths[1]), str(paths[2].parent)]}
    client = serve(machine, ALL if everything else paths, filesystem=denied)
    assert [reaches(client, path) for path in paths] == [True, False, False]


@pytest.mark.parametrize("place", ["project", "outside"])
def test_a_link_that_code_made_does_not_widen_the_list(machine, service, place):
    other = service(machine.home / "other")
    listed = service(getattr(machine, place) / "listed")
    client = serve(machine, [listed], filesystem={"read_write": str(listed.parent)})
    assert reaches(client, listed)
    assert client.can(f"os.remove({str(listed)!r}); os.symlink({str(other)!r}, {str(listed)!r})")
    assert not reaches(client, listed)
    assert not reaches(client, listed, control="restart") and not reaches(client, other)
    assert f"could have made the link {listed}" in machine.log_text()


def test_listing_a_directory_opens_nothing_in_it(machine, service):
    path = service(machine.outside / "a")
    assert not reaches(serve(machine, [machine.outside]), path)
    assert "it is not a socket" in machine.log_text()


@pytest.mark.parametrize("sandbox", [{}, MINIMAL], ids=["host", "minimal"])
def test_a_socket_that_is_made_later_or_again_takes_a_restart(machine, service, sandbox):
    path = machine.outside / "a"
    client = serve(machine, [path], **sandbox)
    client.python("1").ok()
    assert f"skipped {path}: it does not exist" in machine.log_text()
    assert not reaches(client, service(path))
    assert reaches(client, path, control="restart")
    path.unlink()
    service(path)
    client.python("6 * 7").has("42")
    if not sandbox:  # On the minimal baseline, the name may still lead to the old socket.
        assert not reaches(client, path)
    assert reaches(client, path, control="restart")


def test_the_hosts_abstract_sockets_are_in_another_network(machine, service):
    assert not reaches(serve(machine, ALL), service(f"\0sandcell-{uuid.uuid4()}"))
