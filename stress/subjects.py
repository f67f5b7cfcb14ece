"""Checks that the number of a declaration or loop is on its own subject, in each instantiation, and on no other.

Debug information ties each thing in the IR to its place in the source.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from .ir import Function, Instruction, Module, numbers_in
from .model import Directive, Entity, Kind, Outline, Place
from .report import Finding

# Clang calls these by itself, without looking at a declaration.
RUNTIME = re.compile(r"__cxa_|_ZSt9terminatev|__dynamic_cast")


@dataclass
class Site:
    """Something in the IR that can carry numbers."""

    description: str
    numbers: frozenset[int]
    expected: list[Place]  # Those that must be on it.
    allows: Callable[[Place], bool]  # Whether another may be.
    at: int | None = None


def never(_: Place) -> bool:
    return False


def inherits(parameter: Place, other: Place) -> bool:
    """Whether `parameter` belongs to a specialisation, and `other` may be the same parameter of its template."""
    if not parameter.entity or not other.entity:
        return False
    return parameter.entity.inherits and parameter.entity.name == other.entity.name and parameter.index == other.index


def unified(symbol: str) -> str:
    """One name for all the variants of a constructor or destructor."""
    return re.sub(r"([CD])[0-4](?=[EIB])", r"\1", symbol)


class Subjects:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.by_symbol = {unified(symbol): each for each in outline.functions.values() for symbol in each.symbols}
        self.of_entity: dict[tuple[Entity | None, Directive], list[Place]] = defaultdict(list)
        self.named_at: dict[int, Place] = {}
        self.global_named: dict[str | int, Entity] = {}
        self.loop_at: dict[int, Place] = {}
        for place in outline.places:
            self.of_entity[place.entity, place.directive].append(place)
            if place.kind == Kind.LOOP:
                self.loop_at[place.at] = place
            elif place.kind == Kind.GLOBAL and place.entity:
                self.global_named |= dict.fromkeys([*place.entity.symbols, *place.entity.names_at], place.entity)
            elif place.kind in (Kind.PARAMETER, Kind.LOCAL, Kind.FIELD):
                self.named_at[place.name_at] = place
        # The parameter of a template's instantiation may have the location that it has in the first declaration.
        for place in outline.places:
            if place.kind == Kind.PARAMETER and place.function:
                positions = [at for at, index in place.function.parameters_at.items() if index == place.index]
                self.named_at |= dict.fromkeys(positions, place)

    def entity_of(self, function: Function) -> Entity | None:
        return self.by_symbol.get(unified(function.symbol)) or self.outline.functions.get(function.name_at or -1)

    def sites(self, module: Module) -> Iterator[Site]:
        called = {instruction.callee for _, instruction in module.instructions() if instruction.opcode == "call"}
        for function in module.functions.values():
            # A function that is only in a vtable gets its directives in the unit that defines it.
            used = bool(function.instructions) or (function.symbol in called and not RUNTIME.match(function.symbol))
            yield from self.signature_sites(function, used)
            yield from self.body_sites(function)
        for variable in module.globals.values():
            entity = self.global_named.get(variable.symbol) or self.global_named.get(variable.name_at or -1)
            expected = self.of_entity[entity, Directive.VARIABLE] if entity else []
            # A template's static member that is only declared has no debug information.
            yield Site(f"@{variable.symbol}", variable.numbers, expected,
                       lambda place: entity is None and place.name in variable.symbol)

    def signature_sites(self, function: Function, used: bool) -> Iterator[Site]:
        entity = self.entity_of(function)

        def may_be_of(place: Place) -> bool:
            if place.entity is None or place.entity is entity:
                return place.entity is not None
            name = place.entity.name.partition("<")[0]
            if entity is None:  # Only the symbol is known, and an operator's name is not in that.
                return name.startswith("operator") or name.lstrip("~") in function.symbol or "_ZNS" in function.symbol
            return (entity.inherits or place.entity.inherits) and entity.name.partition("<")[0] == name

        # The function that converts a lambda to a pointer, and the one it points to, share the lambda's line.
        required = used and entity is not None and not re.match(r"_ZZ.*(cvPF|8__invoke)|_ZT[hvc]", function.symbol)
        if entity and entity.name == "operator()" and not re.search("cl[EI]|clB", function.symbol):
            required = False
        expected = self.of_entity[entity, Directive.FUNCTION] if required else []
        yield Site(f"@{function.symbol}", function.numbers, expected, may_be_of)

        candidates = self.of_entity[entity, Directive.PARAMETER] if required else []
        for position, parameter in enumerate(function.parameters):
            from_end = len(function.parameters) - position - 1
            index = None
            if entity and function.instructions:
                index = entity.parameters_at.get(function.variable_of(parameter) or -1)

            def is_it(place: Place) -> bool | None:
                if index is not None and place.entity is entity:
                    return place.index == index
                return None if place.from_end is None else place.from_end == from_end

            yield Site(f"IR parameter {position} of @{function.symbol}", numbers_in(parameter),
                       [place for place in candidates if is_it(place)],
                       lambda place: may_be_of(place) and is_it(place) is not False)

    def body_sites(self, function: Function) -> Iterator[Site]:
        for name, instruction in function.values.items():
            if instruction.opcode == "alloca":
                place = self.named_at.get(function.variables.get(name, -1))
                expected = [place] if place and place.directive == Directive.VARIABLE else []
                yield Site(f"{name} in @{function.symbol}", self.only(instruction, Directive.VARIABLE), expected,
                           lambda other: name not in function.variables and name.startswith(f"%{other.name}"))
        for instruction in function.instructions:
            if instruction.loop:
                start, numbers = instruction.loop
                place = self.loop_at.get(start or -1)
                # Clang also tags a `continue` that has to go through clean-ups first, which is no back edge.
                expected = [place] if place and not re.match(r"  br label %cleanup", instruction.text) else []
                yield Site(f"a loop in @{function.symbol}", numbers, expected, lambda other: other is place, start)
            elif instruction.opcode in ("load", "store"):
                yield self.access_site(function, instruction)

    def only(self, instruction: Instruction, directive: Directive) -> frozenset[int]:
        """The numbers of declarations that have `directive`."""
        places = [self.outline.places[number] for number in instruction.numbers]
        return frozenset(each.number for each in places if each.directive == directive and each.kind != Kind.STATEMENT)

    def access_site(self, function: Function, access: Instruction) -> Site:
        path = function.path(access.pointer)
        root = function.values.get(path[-1])
        variable_at = function.variables.get(path[-1])
        owners = [self.named_at.get(variable_at or -1)]
        if len(path) > 1 and access.opcode == "load":
            owners.append(self.named_at.get(self.outline.field_uses.get(function.values[path[0]].at or -1, -1)))
            if owners[-1] and not path[0].startswith(f"%{owners[-1].name}"):
                owners.pop()
        # The prologue, which has no location, stores the parameters. The slot of a reference is not its subject.
        expected = [place for place in owners if place and place.directive == Directive.INSTRUCTIONS and place.direct]
        # A `T x` may be instantiated as a reference. Clang says `!nonnull` when it loads a field that is one.
        if access.at is None or "!nonnull" in access.text or path[0] in function.references:
            expected = []
        # A returned local lives in the slot of the result, which a `return` before its declaration sets too.
        if path[-1] == "%retval":
            expected = [place for place in expected if (access.at or 0) >= place.extent.start]

        def allows(place: Place) -> bool:
            if place.kind == Kind.FIELD:
                named = any(step.startswith(f"%{place.name}") for step in path)
                return named or not place.direct or root is None or root.opcode != "alloca" or len(path) == 1
            if access.at is None or any(access.at in each for each in chain([place.extent], self.outline.defaults)):
                return True  # The initialiser.
            if access.opcode == "store" and len(path) > 1 and any(access.at in each for each in self.outline.nested):
                return True  # A lambda's copy.
            # Through a reference, the variable is the one that the address was loaded from.
            owner_at = function.variables.get(root.pointer) if root and root.opcode == "load" else variable_at
            if owner_at is None:
                return True
            owner = self.named_at.get(owner_at)
            return owner is place or (owner is not None and inherits(owner, place))

        numbers = self.only(access, Directive.INSTRUCTIONS)
        return Site(f"a {access.opcode} of {path[0]} in @{function.symbol}", numbers, expected, allows, access.at)


def check(umlauts: Module, subjects: Subjects, arrived: set[Place], reported: set[Place]) -> Iterator[Finding]:
    for site in subjects.sites(umlauts):
        for place in site.expected:
            if place.number not in site.numbers and place in arrived and place not in reported:
                yield Finding("missing from its subject", place, f"not on {site.description}", site.at)
        for number in site.numbers:
            place = subjects.outline.places[number]
            if place not in site.expected and not site.allows(place):
                yield Finding("on another subject", place, f"on {site.description}", site.at)
