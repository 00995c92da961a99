from pathlib import Path

from support import Reply, until


def test_a_new_name_is_announced_once_with_the_live_ones(client):
    assert '"alpha"' in client.python("1", session="alpha").ok().notice("[session")
    notice = client.python("1", session="alhpa").ok().notice("[session")
    assert '"alhpa"' in notice
    assert "alpha" in notice
    client.python("1", session="alpha").ok().lacks("[session")


def test_each_session_has_its_own_variables(client):
    names = [None, "a", "b"]
    for number, name in enumerate(names):
        client.python(f"x = {number}", session=name)
    assert [client.python("x", session=name).text.strip() for name in names] == ["0", "1", "2"]


def test_a_running_cell_holds_up_only_its_own_session(client, gate):
    waiting = client.start_send(python=gate.python + "3 * 37", session="a")
    client.python("6 * 7", session="b").ok().has("42")
    client.send(session="b").ok().has("[idle")
    gate.open()
    Reply(client.wait(waiting)).ok().has("111")


def test_a_control_reaches_only_its_own_session(client, gate):
    client.begin(python=gate.python + "6 * 7", session="a")
    client.python("1", session="b")
    for control in ("interrupt", "restart", "close"):
        client.send(control=control, session="b").ok()
    gate.open()
    client.send(session="a").ok().has("42")


def test_closing_names_the_session_and_lists_the_rest(client):
    client.python("1", session="alpha")
    client.python("1", session="beta")
    notice = client.send(control="close", session="alpha").ok().notice("[session")
    assert '"alpha"' in notice
    assert "beta" in notice
    assert "alpha" not in client.python("1", session="gamma").notice("[session")


def test_closing_removes_the_sessions_storage(client):
    scratch = Path(client.python("import os; print(os.environ['TMPDIR'])").text.strip())
    assert scratch.is_dir()
    client.send(control="close").ok()
    until(lambda: not scratch.exists(), "the storage to go")


def test_closing_goes_before_the_cell_that_comes_with_it(client):
    client.python("x = 1", session="a")
    client.python("'x' in dir()", session="a", control="close").ok().has("[session", "False")


def test_closing_answers_queued_calls_without_running_them(machine, gate):
    client = machine.serve("--writable-root", ".")
    running = client.start_send(python=gate.python, session="a")
    queued = client.start_send(python="open('ran', 'w').close()", session="a")
    client.send(control="close", session="a").ok()
    Reply(client.wait(running)).lacks("[running")
    Reply(client.wait(queued)).fails()
    assert not (machine.project / "ran").exists()


def test_a_poll_of_an_unknown_name_lists_the_live_ones_and_starts_nothing(client):
    client.python("1", session="alpha")
    client.send(session="alhpa").has("alhpa").has("alpha")
    assert "alhpa" not in client.python("1", session="beta").notice("[session")


def test_the_sixty_fifth_session_is_refused_until_one_closes(client):
    for number in range(64):
        client.python(f"x = {number}", session=f"s{number}").ok()
    client.python("1", session="extra").fails().has("max_sessions")
    client.python("x * 7", session="s6").ok().has("42")
    client.send(control="close", session="s0").ok()
    client.python("6 * 7", session="extra").ok().has("42")
