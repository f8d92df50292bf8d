"""Shrinks a program by deleting statements and simplifying operands while it still fails.

A deletion can make the program undefined, so read the result before you keep it as a test.
"""

import re
from collections.abc import Callable, Iterator

Edits = Callable[[str, int], Iterator[str]]


def closing(source: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`."""
    depth = 0
    for position in range(start, len(source)):
        depth += (source[position] in "({[") - (source[position] in ")}]")
        if depth == 0:
            return position + 1
    return len(source)


def without_statement(source: str, start: int) -> Iterator[str]:
    if start and source[start - 1] != "\n":
        return
    end = source.find("\n", start) + 1
    if source[start:end].endswith("{\n"):
        close = closing(source, end - 2)
        yield source[:start] + source[close:].removeprefix("\n")
        yield source[:start] + source[end : close - 1].rstrip(" ") + source[close + 1 :]
    elif source[start:end].endswith(";\n"):
        yield source[:start] + source[end:]


def with_simpler_operand(source: str, start: int) -> Iterator[str]:
    if source[start] != "(" or re.search(r"(\w|\b(if|for|while|switch) )$", source[:start][-8:]):
        return
    end = closing(source, start)
    if not re.match(r"[\w(]", source[end : end + 1]):  # else it is a cast
        yield source[:start] + "1" + source[end:]


def shrink(source: str, edits: Edits, still_fails: Callable[[str], bool]) -> str:
    position = 0
    while position < len(source):
        smaller = next(filter(still_fails, edits(source, position)), None)
        if smaller is None:
            position += 1
        else:
            source = smaller
    return source


def reduce(source: str, still_fails: Callable[[str], bool]) -> str:
    source = re.sub(r" */\*.*?\*/", "", source, flags=re.S)  # Csmith puts one after each brace
    for edits in (without_statement, with_simpler_operand, without_statement):
        source = shrink(source, edits, still_fails)
    return source
