"""A seeded run of cells, interrupts, crashes, undos and restarts, against a model."""

import random
import re
from collections import Counter

import pytest

from support import until
from support.copies import CRASH, copies, descendants, wait_for_end

STEPS = 1000
NAMES = ("va", "vb", "vc", "vd")
CODE = {
    "python": {
        "show": f"print('state', *[globals().get(name, 0) for name in {NAMES}], 'end')",
        "add": "{0} = globals().get('{0}', 0) + {1}",
        "remove": "_ = globals().pop('{0}', 0)",
        "fail": "1 / 0",
        "wait": "input()",
    },
    "r": {
        "show": f"cat('state', unlist(mget(c{NAMES}, globalenv(), ifnotfound = 0L)), 'end\\n')",
        "add": "{0} <- get0('{0}', ifnotfound = 0L) + {1}L",
        "remove": "rm(list = intersect('{0}', ls()))",
        "fail": "stop('no')",
        "wait": "readline()",
    },
}


class Run:
    """A poll makes a checkpoint certain. A pause may add others, so a notice may claim those."""

    def __init__(self, client, language):
        self.client, self.language, self.code = client, language, CODE[language]
        self.random = random.Random(8)
        self.cells = 0
        self.seen = Counter()
        self.begin_afresh()

    def begin_afresh(self):
        self.history = [(0, {})]  # Each cell that the state comes from, and the variables after it.
        self.certain = {0}  # Indices into the history.

    def go_back_to(self, index, reply):
        lost = [number for number, _ in self.history[index + 1 :]]
        named = re.findall(r"cell (\d+) `", reply.notice("[restored").partition("Lost:")[2])
        assert list(map(int, named)) == lost[-6:], reply
        assert len(lost) <= 6 or f"and {len(lost) - 6} before those" in reply.text
        reply.has(f"after cell {self.history[index][0]}" if index else "at its start")
        del self.history[index + 1 :]
        self.certain = {index}

    def cell(self, ending=""):
        """Every cell first shows the variables, which checks the step before it."""
        before = self.history[-1][1]
        name, amount = self.random.choice(NAMES), self.random.randrange(1, 1000)
        change = "remove" if self.random.random() < 0.1 else "add"
        lines = [self.code["show"], self.code[change].format(name, amount), ending]
        reply = getattr(self.client, self.language)("\n".join(lines))
        reply.has(f"state {' '.join(str(before.get(each, 0)) for each in NAMES)} end")
        self.cells += 1
        value = before.get(name, 0) + amount if change == "add" else 0
        self.history.append((self.cells, before | {name: value}))
        return reply

    def plain(self):
        self.cell().ok()

    def failure(self):
        self.cell(self.code["fail"]).ok().has("Error")

    def interrupt(self):
        self.cell(self.code["wait"]).has("[waiting for stdin")
        self.client.send(control="interrupt").ok().has("[interrupted")

    def crash(self):
        reply = self.cell(CRASH[self.language]).fails().has("[worker died")
        claim = re.search(r"\[restored.*? after cell (\d+)", reply.text)
        index = [number for number, _ in self.history].index(int(claim[1])) if claim else 0
        assert max(self.certain) <= index < len(self.history) - 1, reply
        if claim:
            self.seen["restored"] += 1
            self.go_back_to(index, reply)
        else:
            self.begin_afresh()
        self.check_rollback()

    def undo(self):
        index = len(self.history) - 2
        reply = self.client.send(control="undo").ok()
        if index in self.certain or "[restored" in reply.text:
            self.seen["undone"] += 1
            self.go_back_to(index, reply)
        else:
            reply.has("[not undone", "not kept")
        self.check_rollback()

    def restart(self):
        self.client.send(control="restart").ok().has("[restarted")
        self.begin_afresh()
        self.check_rollback()

    def check_rollback(self):
        if self.random.random() < 0.3:
            self.client.send(control="undo").ok().has("[not undone")
        self.plain()

    def step(self):
        actions = [self.plain, self.failure, self.interrupt, self.crash, self.undo, self.restart]
        self.random.choices(actions, [50, 10, 12, 12, 15, 0.6])[0]()
        if self.random.random() < 0.4:
            self.client.send().ok().has("[idle")
            self.certain.add(len(self.history) - 1)


@pytest.mark.full
@pytest.mark.parametrize("language", CODE)
def test_a_random_session_agrees_with_the_model_and_leaves_no_process(client, language):
    run = Run(client, language)
    run.plain()
    for _ in range(STEPS):
        run.step()
    run.plain()
    assert run.seen["restored"] > 50 and run.seen["undone"] > 30
    until(lambda: len(copies(client)) <= 2, "older copies to end")
    processes = descendants(client)
    client.send(control="close").ok()
    wait_for_end(processes)
    until(lambda: not descendants(client), "the last process to end")
