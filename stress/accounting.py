"""Checks that each directive arrived, was reported, or is in code that clang did not emit.

What was emitted is read from plain clang's module, so it does not depend on how umlaut might lose a directive.
"""

from bisect import bisect_left
from collections.abc import Iterator

from .ir import Module
from .model import Directive, Kind, Place
from .report import Finding
from .subjects import Subjects


class Emitted:
    def __init__(self, clangs: Module, umlauts: Module, subjects: Subjects) -> None:
        self.positions = sorted({each.at for _, each in clangs.instructions() if each.at is not None})
        self.functions = {subjects.entity_of(each) for each in clangs.functions.values() if each.instructions}
        # A function that only umlaut emits is a fault of shape, and its warnings follow from that.
        extra = [each for each in umlauts.functions.values() if each.symbol not in clangs.functions]
        self.extra_functions = {subjects.entity_of(each) for each in extra if each.instructions}
        declared = {at for function in clangs.functions.values() for at in function.variables.values()}
        self.variables = {subjects.named_at.get(at) for at in declared}
        self.expected = {place for site in subjects.sites(clangs) for place in site.expected}

    def has_code(self, extent: range) -> bool:
        return bisect_left(self.positions, extent.start) < bisect_left(self.positions, extent.stop)

    def includes(self, place: Place) -> bool:
        if place in self.expected:
            return True
        if place.kind in (Kind.STATEMENT, Kind.LOOP):
            return place.function in self.functions and self.has_code(place.extent)
        if place.kind == Kind.LOCAL or (place.kind == Kind.PARAMETER and place.directive == Directive.INSTRUCTIONS):
            return place in self.variables
        return False

    def is_dead(self, place: Place) -> bool:
        """Whether it certainly is dead code. A statement without instructions may be live, as `(void)0;` is."""
        if place.function and place.function in self.extra_functions:
            return False
        # Clang open-codes some functions that have a body, such as `std::move`, and that is a warning.
        if place.kind in (Kind.STATEMENT, Kind.LOOP, Kind.LOCAL) and place.function not in self.functions:
            return True
        statement: Place | None = place
        while statement:
            if statement.acts and not self.has_code(statement.extent):
                return True
            statement = statement.outer
        return False


def check(marked: set[Place], arrived: set[Place], reported: set[Place], emitted: Emitted) -> Iterator[Finding]:
    for place in marked - arrived:
        if place not in reported and emitted.includes(place):
            yield Finding("lost in silence", place)
        elif place in reported and emitted.is_dead(place):
            yield Finding("warning in dead code", place)
