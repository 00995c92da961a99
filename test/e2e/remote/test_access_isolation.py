"""What one token's code can learn of another's, or of the tokens themselves."""

import os
import re
from ast import literal_eval

import pytest

from support import TOKEN, TRANSPORTS, Machine, until
from support.tokens import BOTH, ONE, TWO, listen_for_two, reload_tokens, save_tokens

# Every environment and command line that the code can read.
PROCESS_TEXT = """
import glob, os
seen = repr(os.environ)
for path in glob.glob('/proc/*/environ') + glob.glob('/proc/*/cmdline'):
    try:
        seen += repr(open(path, 'rb').read())
    except OSError:
        pass
"""


@pytest.fixture(scope="module", params=["minimal", "host"])
def endpoint(request):
    with Machine() as machine:
        yield listen_for_two(machine, sandbox={"filesystem": {"baseline": request.param}})


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_variables_stay_with_their_token(endpoint, transport):
    endpoint.client(transport, ONE).python("x = 6", session=transport)
    endpoint.client(transport, TWO).python("'x' in dir()", session=transport).has("False")
    endpoint.client(transport, ONE).python("x * 7", session=transport).has("42")


def test_a_conversation_stays_with_its_token(endpoint):
    endpoint.stateless(ONE, threadId="same").python("x = 6").ok()
    endpoint.stateless(TWO, threadId="same").python("'x' in dir()").has("False")


def test_the_names_of_anothers_sessions_are_not_listed(endpoint):
    endpoint.client("http", ONE).python("1", session="merger-plan")
    endpoint.stateless(ONE).send().fails().has("merger-plan")
    endpoint.stateless(TWO).send().fails().lacks("merger-plan")


def test_temporary_files_and_saved_output_stay_with_their_session(endpoint):
    one, two = endpoint.client("http", ONE), endpoint.client("http", TWO)
    made = one.python("import tempfile; tempfile.mkstemp()[1]")
    saved = re.search(r"/var/\S*sandcell-[^\s\],;]+", one.python("print('line\\n' * 99999)").text)
    for path in (literal_eval(made.text), saved[0].rstrip(".")):
        assert one.can_read(path) and not two.can_read(path)


def test_processes_are_out_of_anothers_reach(endpoint):
    one, two = endpoint.client("http", ONE), endpoint.client("http", TWO)
    one.python("import subprocess; child = subprocess.Popen(['sleep', '600'])").ok()
    signal_all = "import os, signal\ntry: os.kill(-1, signal.SIGTERM)\nexcept OSError: pass"
    namespace = "import os; os.readlink('/proc/self/ns/pid')"
    own = one.python(namespace).has("pid:[").text
    # Checked first, so that the signal can never leave a sandbox.
    assert two.python(namespace).has("pid:[").text not in (
        own,
        repr(os.readlink("/proc/self/ns/pid")),
    )
    two.python(signal_all)
    one.python("child.poll() is None").has("True")


@pytest.mark.parametrize(
    "sandbox", [{}, {"hide_secrets": False, "filesystem": {"baseline": "host"}}]
)
def test_the_token_is_in_no_environment_that_code_can_read(machine, sandbox):
    client = machine.listen(sandbox=sandbox).client()
    client.python(PROCESS_TEXT).ok()
    client.python(f"'PATH=' in seen, {TOKEN!r} in seen").has("(True, False)")


def test_a_token_file_in_the_workspace_is_hidden_even_after_it_is_replaced(machine):
    tokens = save_tokens(machine.project / "tokens")
    endpoint = machine.listen("--token-file", tokens, "--workspace", machine.project)
    assert "keep it in a directory" in machine.log_text()
    client = endpoint.client("http", ONE)
    assert client.can_read(machine.file("data.csv"))
    for _ in range(2):
        until(lambda: not client.can_read(tokens), "the token file to be hidden")
        assert not client.can_write(tokens)
        assert not client.can("os.rename('tokens', 'moved')")
        until(lambda: ONE not in client.call("shell", command="cat tokens").text)
        until(lambda: client.call("read_file", path="tokens").is_error)
        assert tokens.read_text() == BOTH
        save_tokens(tokens)


def test_a_token_file_in_a_hidden_directory_is_never_exposed(machine):
    endpoint = listen_for_two(machine, "--workspace", machine.project)
    client = endpoint.client("http", ONE)
    assert not client.can(f"os.listdir({str(machine.outside)!r})")
    assert not client.can_read(save_tokens(machine.outside / "tokens"))
    assert "keep it in a directory" not in machine.log_text()


def test_serving_without_a_sandbox_is_warned_of(machine):
    machine.listen("--no-sandbox")
    assert "code can read every token" in machine.log_text()


def test_a_shared_workspace_is_shared(machine):
    endpoint = listen_for_two(machine, "--workspace", machine.project)
    assert endpoint.client("http", ONE).can_write("note")
    assert endpoint.client("http", TWO).can_read("note")


@pytest.mark.parametrize("baseline", ["minimal", "host"])
def test_each_token_can_have_a_workspace_of_its_own(machine, baseline):
    endpoint = listen_for_two(
        machine,
        "--workspace",
        machine.project,
        server={"workspaces": "per_token"},
        sandbox={"filesystem": {"baseline": baseline}},
    )
    one, two = endpoint.client("http", ONE), endpoint.client("http", TWO)
    one.python("open('note', 'w').write('for-one-only')").ok()
    note = machine.project / "one/note"
    assert note.read_text() == "for-one-only"
    one.call("read_file", path="note").has("for-one-only")

    assert not two.can_read(note) and not two.can_write(note) and not two.can_write("../planted")
    two.call("shell", command="cat note ../one/note").lacks("for-one-only")
    two.call("read_file", path="../one/note").fails()
    assert two.can_write("note") and note.read_text() == "for-one-only"


def test_an_unnamed_token_keeps_its_workspace_when_lines_move(machine):
    endpoint = listen_for_two(
        machine, "--workspace", machine.project, server={"workspaces": "per_token"}
    )
    reload_tokens(machine, endpoint, f"{ONE}\n")
    assert endpoint.client("http", ONE).can_write("note")
    reload_tokens(machine, endpoint, f"{TWO}\n{ONE}\n")
    assert endpoint.client("http", ONE).can_read("note")
    assert not endpoint.client("http", TWO).can_read("note")
