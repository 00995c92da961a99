import pytest

ASK = {"python": "input('Name? ').upper()", "r": "toupper(readline('Name? '))"}
both_languages = pytest.mark.parametrize("language", ASK)
END_OF_INPUT = "\u0004"


@both_languages
def test_stdin_may_come_with_the_cell(shared, language):
    getattr(shared, language)(ASK[language], stdin="ada\n").ok().has("ADA").lacks("[waiting")


@both_languages
def test_a_cell_that_needs_input_returns_its_prompt_and_takes_stdin_later(client, language):
    getattr(client, language)(ASK[language]).ok().has("Name?", "[waiting for stdin")
    client.send().ok().has("[waiting for stdin").lacks("Name?")
    client.send(stdin="ada\n").ok().has("ADA").lacks("[waiting")


def test_stdin_may_come_before_the_running_cell_reads_it(client, gate):
    client.begin(python=gate.python + ASK["python"])
    client.send(stdin="ada\n", timeout_ms=0).ok().has("[running")
    gate.open()
    client.send().ok().has("ADA")


def test_each_further_read_asks_again(client):
    client.python("input('A? ') + input('B? ')", stdin="x\n").has("B?", "[waiting for stdin")
    client.send(stdin="y\n").ok().has("xy")


def test_stdin_is_exact_and_gets_no_newline(client):
    client.python("input()").has("[waiting for stdin")
    client.send(stdin=" é").ok().has("[waiting for stdin")
    client.send(stdin="\tb \n").ok().has(r"' é\tb '")


@both_languages
def test_unread_stdin_is_dropped_after_the_cell(client, language):
    run = getattr(client, language)
    run(ASK[language], stdin="ada\nleft over\n").has("ADA")
    run(ASK[language]).has("[waiting for stdin").lacks("LEFT")
    client.send(stdin="grace\n").has("GRACE")


def test_more_unread_stdin_than_a_pipe_holds_is_dropped_too(client):
    client.python("6 * 7", stdin="left over\n" * 200_000).ok().has("42")
    client.python(ASK["python"], stdin="ada\n").has("ADA")


def test_stdin_with_no_cell_to_read_it_does_not_reach_the_next_cell(client):
    client.python("1")
    client.send(stdin="stray\n")
    client.python(ASK["python"], stdin="ada\n").has("ADA")


def test_a_final_u0004_ends_the_input_of_that_cell_only(client):
    client.python("import sys; sys.stdin.read()", stdin="a\nb" + END_OF_INPUT).has(r"'a\nb'")
    client.python(ASK["python"]).has("[waiting for stdin")
    client.send(stdin=END_OF_INPUT).ok().has("EOFError")
    client.python(ASK["python"], stdin="ada\n").has("ADA")


def test_r_reads_to_the_end_of_input_and_lives_on(shared):
    shared.r("length(readLines(file('stdin'))) * 37", stdin="a\nb\nc\n" + END_OF_INPUT).has("111")
    shared.r(ASK["r"], stdin="ada\n").ok().has("ADA")


def test_a_u0004_before_the_end_is_ordinary_text(shared):
    shared.python("input()", stdin=f"a{END_OF_INPUT}b\n").has(r"'a\x04b'")


def test_stdin_larger_than_a_pipe_arrives_whole(shared):
    text = "0123456789" * 200_000
    shared.python("import sys; len(sys.stdin.read())", stdin=text + END_OF_INPUT).has("2000000")


@pytest.mark.parametrize(
    "cell",
    [{"python": "import os; _ = os.system('tr a-z A-Z')"}, {"r": "system('tr a-z A-Z')"}],
    ids=["python", "r"],
)
def test_a_child_process_that_reads_stdin_is_reported_as_waiting(client, cell):
    client.send(**cell).ok().has("[waiting for stdin")
    client.send(stdin="ada\n" + END_OF_INPUT).ok().has("ADA").lacks("[waiting")


def test_a_child_process_that_reads_another_pipe_is_not_reported_as_waiting(shared):
    cell = "import os; os.system('sleep 0.5 | cat'); 6 * 7"
    shared.python(cell).ok().has("42").lacks("[waiting")


@both_languages
def test_new_code_is_not_taken_as_input(client, language):
    run = getattr(client, language)
    run(ASK[language]).has("[waiting for stdin")
    run("6 * 7").fails().has("[busy")
    client.send(stdin="ada\n").ok().has("ADA")


@both_languages
@pytest.mark.parametrize("control", ["interrupt", "restart"])
def test_a_control_ends_a_wait_for_input(client, language, control):
    run = getattr(client, language)
    run(ASK[language]).has("[waiting for stdin")
    client.send(control=control).ok().has(f"[{control}ed").lacks("[waiting")
    run(ASK[language], stdin="ada\n").ok().has("ADA")
