"""Writes the directives into the text, and takes positions in the result back to the text.

Each directive starts a line, so a message's line names one directive. So does the name of each function and global,
for which debug information has no column. Clang's copy and umlaut's have every token at the same line and column.
"""

import re
from bisect import bisect_right
from collections.abc import Callable

from .model import Kind, Outline, Place

NUMBER = re.compile(r'"stress\.(\d+)"')


def directive(place: Place) -> str:
    return f'[[{place.directive.value}("stress.{place.number}")]] '


def unknown_attribute(place: Place) -> str:
    """What clang gets in place of the directive. It parses this, and then ignores it."""
    return directive(place).replace("::", "__")


class Layout:
    def __init__(self, text: str, outline: Outline) -> None:
        self.text = text
        breaks = {*outline.functions, *(place.name_at for place in outline.places if place.kind == Kind.GLOBAL)}
        cuts: list[tuple[int, Place | None]] = [(place.at, place) for place in outline.places]
        cuts += [(at, None) for at in breaks]
        cuts += [(newline.end(), None) for newline in re.finditer("\n", text)]
        # For each line, where in the text it starts and the directive in front of that.
        self.lines = [(0, None), *sorted(cuts, key=lambda cut: cut[0])]
        self.starts = [start for start, _ in self.lines]
        self.indents = [len(directive(place)) if place else 0 for _, place in self.lines]
        self.line_of = {place: line for line, (_, place) in enumerate(self.lines, 1) if place}

    def render(self, marked: set[Place], spell: Callable[[Place], str]) -> str:
        lines = []
        for (start, place), indent, stop in zip(self.lines, self.indents, [*self.starts[1:], len(self.text)]):
            front = spell(place) if place in marked else " " * indent
            lines.append(front + self.text[start:stop].removesuffix("\n"))
        return "\n".join(lines) + "\n"

    def offset(self, line: int, column: int = 1) -> int:
        line = min(line, len(self.lines))
        return self.starts[line - 1] + max(column - 1 - self.indents[line - 1], 0)

    def place_on(self, line: int) -> Place | None:
        return self.lines[line - 1][1] if line <= len(self.lines) else None

    def nearest(self, line: int, among: set[Place]) -> Place | None:
        """The last directive up to `line`, which is the likeliest cause of an error there."""
        return next((place for _, place in reversed(self.lines[:line]) if place in among), None)

    def excerpt(self, at: int) -> str:
        """The text around `at`, on one line, with `@` there."""
        start = max(self.text.rfind("\n", 0, at) + 1, at - 50)
        return " ".join(f"{self.text[start:at]}@{self.text[at : at + 90]}".split())

    def line_at(self, at: int) -> int:
        return bisect_right(self.starts, at)
