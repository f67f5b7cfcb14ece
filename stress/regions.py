"""Checks that a statement's number is on each call and store that is written in it, and on nothing outside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from .ir import Function, Instruction, Module
from .model import Kind, Outline, Place
from .report import Finding

# These often have the location of a neighbour: the branch that leaves an `if` has that of its last statement.
TERMINATORS = {"br", "switch", "ret", "unreachable"}
# Calls that the user did not write: intrinsics, the C++ runtime, destructors and `operator delete`.
IMPLICIT = re.compile(r"llvm\.|__cxa_|__clang_|_Zd[la]Pv|_ZT[HW]|.*D[012](Ev|B)")


class Nesting:
    """Finds the innermost statement around a position."""

    def __init__(self, outline: Outline) -> None:
        spans: list[tuple[range, Place | None]] = [(extent, None) for extent in outline.nested]
        spans += [(place.extent, place) for place in outline.places if place.kind == Kind.STATEMENT]
        spans.sort(key=lambda span: (span[0].start, -span[0].stop, span[1] is None))
        self.starts: list[int] = []
        self.statements: list[Place | None] = []
        around: list[tuple[range, Place | None]] = [(range(0, 1 << 62), None)]
        for extent, statement in [*spans, (range(1 << 61, 1 << 62), None)]:
            while around[-1][0].stop <= extent.start:
                self.starts.append(around.pop()[0].stop)
                self.statements.append(around[-1][1])
            around.append((extent, statement))
            self.starts.append(extent.start)
            self.statements.append(statement)

    def innermost(self, at: int) -> Place | None:
        return self.statements[bisect_right(self.starts, at) - 1]  # Before the first, this is the last: none.


def is_written(function: Function, instruction: Instruction) -> bool:
    """Whether it certainly is a call or store that docs/language.md puts in a region."""
    if instruction.opcode == "call":
        return not IMPLICIT.match(instruction.callee)
    if instruction.opcode != "store":
        return False
    path = function.path(instruction.pointer)
    root = function.values.get(path[-1])
    if root is None:  # A global, or an object that the caller made room for.
        return path[-1].startswith("@") and not path[-1].startswith("@_ZGV")
    if root.opcode == "alloca":
        return path[-1] in function.variables and path[0].startswith("%arrayidx")
    # A lambda reaches its captures through `this`, and those by reference through one more load.
    through = function.path(root.pointer)[-1] if root.opcode == "load" else ""
    return not (re.search("cl[EI]", function.symbol) and through.startswith("%this"))


def reads_result(function: Function, instruction: Instruction) -> bool:
    """The end of a `return`, which has the location of the function's closing brace."""
    return instruction.opcode in ("load", "getelementptr") and function.path(instruction.pointer)[-1] == "%retval"


def check(umlauts: Module, outline: Outline, arrived: set[Place], reported: set[Place]) -> Iterator[Finding]:
    nesting = Nesting(outline)
    for function in umlauts.functions.values():
        ordinary = function.ordinary_blocks()
        for instruction in function.instructions:
            at = instruction.at
            if at is None or instruction.opcode in TERMINATORS:
                continue
            what = f"`{instruction.text.partition(', !')[0].strip()[:100]}` in @{function.symbol}"

            for number in instruction.numbers:
                place = outline.places[number]
                if place.kind == Kind.STATEMENT and not place.extent.start <= at <= place.extent.stop:
                    if not reads_result(function, instruction) and not any(at in each for each in outline.defaults):
                        yield Finding("region leaks", place, f"on {what}", at)

            if instruction.block in ordinary and is_written(function, instruction):
                statement = nesting.innermost(at)
                while statement:
                    missing = statement.number not in instruction.numbers
                    if missing and statement in arrived and statement not in reported:
                        yield Finding("region has a gap", statement, f"not on {what}", at)
                    statement = statement.outer
