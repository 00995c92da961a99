"""Which session a call runs in, and how long sessions last."""

import re

import pytest

from support import TRANSPORTS, Machine, until
from support.tokens import ONE, TWO, listen_for_two


@pytest.fixture(scope="module")
def endpoint():
    with Machine() as machine:
        yield machine.listen()


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_each_connection_or_conversation_has_a_session_of_its_own(endpoint, transport):
    first, second = endpoint.client(transport), endpoint.client(transport)
    first.python("x = 6").ok().lacks("[session")
    second.python("'x' in dir()").has("False")
    assert first.python("x * 7").text.strip() == "42"


def test_a_named_session_is_shared_over_every_transport_and_outlives_connections(endpoint):
    maker = endpoint.client("http")
    maker.python("seen = []", session="team").has('[session "team" began')
    assert maker.end_session().status < 300
    for transport in TRANSPORTS:
        endpoint.client(transport).python(f"seen.append({transport!r})", session="team").ok()
    endpoint.client().python("seen", session="team").has(*TRANSPORTS)


def test_code_without_a_conversation_gets_a_session_and_is_told_its_name(endpoint):
    client = endpoint.stateless()
    name = re.search(r'"([^"]+)"', client.python("y = 8").notice("[session"))[1]
    client.python("y * 9", session=name).has("72").lacks("[session")
    client.python("'y' in dir()").has("False")
    client.send().fails().has(name)
    client.send(control="interrupt").fails().has(name)
    client.send(session="mistyped").fails().has("is not live", name)


def test_a_conversation_is_not_the_session_of_the_same_name(endpoint):
    client = endpoint.stateless(threadId="twin")
    client.python("x = 6").ok()
    client.python("'x' in dir()", session="twin").has("False")


def test_ending_a_protocol_session_frees_its_place(machine):
    endpoint = machine.listen(server={"max_sessions": 1})
    first, second = endpoint.client(), endpoint.client()
    first.python("1").ok()
    second.python("1").fails().has("server.max_sessions is 1")
    first.end_session()
    until(lambda: endpoint.metric("sessions") == 0)
    second.python("6 * 7").has("42")


def test_the_session_limit_counts_every_token(machine):
    endpoint = listen_for_two(machine, server={"max_sessions": 2})
    one, two = endpoint.client("http", ONE), endpoint.client("http", TWO)
    one.python("x = 6", session="first").ok()
    two.python("1", session="second").ok()
    one.python("1", session="third").fails().has("max_sessions is 2", '"first"').lacks("second")
    one.python("x * 7", session="first").has("42")
    two.send(session="second", control="close").ok()
    one.python("1", session="third").ok()


def test_one_token_at_its_limit_leaves_room_for_another(machine):
    endpoint = listen_for_two(machine, server={"max_sessions_per_token": 1})
    endpoint.client("http", ONE).python("1").ok()
    endpoint.client("stateless", ONE).python("1").fails().has("max_sessions_per_token is 1")
    endpoint.client("http", TWO).python("1").ok()


@pytest.mark.parametrize(
    ("transport", "where"), [*((name, {}) for name in TRANSPORTS), ("http", {"session": "team"})]
)
def test_an_agent_that_returns_is_told_that_its_idle_session_is_gone(machine, transport, where):
    endpoint = machine.listen(server={"idle_minutes": 0.005})
    client = endpoint.client(transport)
    client.python("x = 6", **where).ok().lacks("idle_minutes")
    until(lambda: endpoint.metric("sessions_expired_total") == 1)
    assert endpoint.metric("sessions") == 0
    client.python("'x' in dir()", **where).has("server.idle_minutes", "are gone", "False")


def test_idle_expiry_spares_a_running_cell(machine):
    endpoint = machine.listen(server={"idle_minutes": 0.005})
    client = endpoint.stateless()
    client.begin(python="import time\nwhile True: time.sleep(0.05)", session="busy")
    client.python("1", session="idle").ok()  # Used later, so it would otherwise expire later.
    until(lambda: endpoint.metric("sessions_expired_total") > 0)
    client.send(session="busy", timeout_ms=1).ok().has("[running")
    client.send(session="busy", control="interrupt")
    until(lambda: endpoint.metric("sessions") == 0)
