"""As much of SQL's syntax as it takes to split a cell and see which tables it may read."""

from __future__ import annotations

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""--[^\n]* | /\*
      | [eE]'(?:[^'\\]|\\.|'')*'
      | '[^']*(?:''[^']*)*' | "[^"]*(?:""[^"]*)*" | `[^`]*`
      | (\$(?:[^\W\d]\w*)?\$).*?\1
      | \w[\w$]* | \S""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ROUTINES = {"trigger", "procedure", "function"}
_UNCOUNTED_BLOCKS = {"if", "loop", "while", "repeat"}
_BEFORE_TABLE = {"from", "join", "using", "copy", "table"}
_BEFORE_TABLE |= {"describe", "desc", "show", "summarize", "pivot", "unpivot"}
_AFTER_TABLES = {"select", "where", "group", "having", "order", "window", "set", "returning"}


def tokens(code: str) -> Iterator[re.Match[str]]:
    """Yields words, quoted text and punctuation, and leaves out comments."""
    position = 0
    while token := _TOKEN.search(code, position):
        position = token.end()
        if token[0] == "/*":
            position = _end_of_comment(code, token.start())
        elif not token[0].startswith("--"):
            yield token


def _end_of_comment(code: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(code, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(code)


def words(statement: str) -> list[str]:
    return [token[0].lower() for token in tokens(statement)]


def split(code: str) -> list[str]:
    """Returns the statements, without their semicolons."""
    statements = []
    seen: list[str] = []
    start = end = blocks = 0
    for token in tokens(code):
        word = token[0].lower()
        if word == ";" and blocks <= 0:
            if seen:
                statements.append(code[start:end])
            seen, blocks = [], 0
            continue
        if not seen:
            start = token.start()
        elif seen[0] == "create" and _ROUTINES.intersection(seen[:5]):
            blocks += _nesting(seen[-1], word)
        seen.append(word)
        end = token.end()
    return [*statements, code[start:end]] if seen else statements


def _nesting(previous: str, word: str) -> int:
    """The body of a trigger or procedure has semicolons of its own, between BEGIN and END."""
    if previous == "end" and word != "end":
        return int(word in _UNCOUNTED_BLOCKS)
    return (word in ("begin", "case")) - (word == "end")


def table_names(statement: str) -> set[str]:
    """Returns the unqualified names that stand where a table can. Some may be none."""
    names = set()
    listing = [False]  # For each open bracket, whether a comma there comes before a table.
    expected = False
    texts = [token[0] for token in tokens(statement)]
    for text, following in zip(texts, [*texts[1:], ""]):  # noqa: B905 (not in Python 3.9)
        word = text.lower()
        if word in ("(", "[", "{"):
            listing.append(expected)
            continue
        if word in (")", "]", "}") and len(listing) > 1:
            listing.pop()
        elif word in ("from", "using"):
            listing[-1] = True
        elif word in _AFTER_TABLES:
            listing[-1] = False
        elif expected and following not in (".", "("):
            if text.startswith('"'):
                names.add(text[1:-1].replace('""', '"'))
            elif text.isidentifier():
                names.add(text)
        expected = word in _BEFORE_TABLE or (word in (",", ":") and listing[-1])
    return names
