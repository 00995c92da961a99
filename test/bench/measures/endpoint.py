"""The HTTP server with many live sessions, and with many that come and go."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from ..http_server import Agent, Server, serving
from ..report import Section, Target
from ..sampling import Sampler


def _live_sessions(count: int) -> list[Target]:
    with serving() as server:
        with closing(Agent(server)) as first:
            first.send(python="1")
        before = server.kilobytes()
        agents = []
        for number in range(count):
            agents.append(Agent(server))
            agents[-1].send(python=f"mine = {number}")

        def wrong_answers(number: int) -> int:
            return sum(agents[number].send(python="print(mine)") != str(number) for _ in range(5))

        with ThreadPoolExecutor(8) as threads:
            wrong = sum(threads.map(wrong_answers, range(count)))
        each = (server.kilobytes() - before) / count
    title = f"{count} live Python sessions"
    return [
        Target(title, "no failed call or crossed output", f"{wrong} of {count * 5:,}", wrong == 0),
        Target(title, "under 200 KB of server memory each", f"{each:.0f} KB", each < 200),
    ]


def _come_and_go(server: Server, count: int) -> None:
    for number in range(count):
        with closing(Agent(server)) as agent:
            answer = agent.send() if number % 50 else agent.send(python="6 * 7")
        if answer not in ("[idle]", "42"):
            raise RuntimeError(f"cycle {number} gave {answer}")


def _cycles(count: int) -> list[Target]:
    with serving() as server:
        _come_and_go(server, count // 10)
        descriptors, memory = server.settled_descriptors(), server.kilobytes()
        _come_and_go(server, count)
        opened, grown = server.settled_descriptors() - descriptors, server.kilobytes() - memory
    title = f"{count:,} connect, call and disconnect cycles"
    return [
        Target(title, "no growth in descriptors", f"{opened:+}", opened <= 0),
        Target(title, "no growth in memory (under 100 KB)", f"{grown:+.0f} KB", grown < 100),
    ]


def measure(sampler: Sampler) -> Section:
    scale = 10 if sampler.quick else 1
    return Section([], [*_live_sessions(200 // scale), *_cycles(10_000 // scale)])
