"""Laying out .qdc source."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from qdcc.support.diagnostics import printable

WIDTH = 120


class Declared(NamedTuple):
    """One item of a declaration such as `word a, b : n`, whose keyword is `word` and whose ending is ` : n`."""

    keyword: str
    ending: str
    item: str


class Task(NamedTuple):
    source: str
    needs: frozenset[Declared]


def comment(texts: Iterable[str]) -> str:
    """Whatever might end a comment starts a new one."""
    lines = (re.sub(r"\s", " ", line).strip() for text in texts for line in text.splitlines())
    return "".join(f"# {printable(line)}\n" for line in lines if line)


def block(heading: str, lines: Sequence[str]) -> str:
    if len(lines) == 1 and len(heading) + len(lines[0]) + 5 <= WIDTH:
        return f"{heading} {{ {lines[0]} }}\n"
    return "".join([f"{heading} {{\n", *(f"  {line}\n" for line in lines), "}\n"])


def model(settings: Mapping[str, str]) -> str:
    return block("model", [", ".join(map(" = ".join, settings.items()))]) if settings else ""


def wrapped(line: str, room: int) -> list[str]:
    """A list of names, broken after its commas."""
    first, *items = re.findall(r'(?:"[^"]*"|[^",])+,?', line)
    lines = [first]
    for item in items:
        if len(lines[-1] + item) <= room:
            lines[-1] += item
        else:
            lines.append("   " + item)
    return lines


def declarations(needs: Iterable[Declared]) -> str:
    """Sorted, with as many items to a line as fit."""
    lines: list[Declared] = []
    for need in sorted(needs):
        if lines and lines[-1][:2] == need[:2] and len("".join(lines[-1]) + need.item) + 3 <= WIDTH:
            lines[-1] = need._replace(item=f"{lines[-1].item}, {need.item}")
        else:
            lines.append(need)
    return "".join(f"{keyword} {items}{ending}\n" for keyword, ending, items in lines)
