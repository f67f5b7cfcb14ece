"""Checks that directives which the optimiser ignores left the code as clang writes it."""

import re
from collections import Counter
from collections.abc import Iterator

from .ir import Function, Module
from .report import Finding

# A carrier may split blocks, and leave one behind that nothing reaches.
CONTROL = {"br", "unreachable", "call llvm.trap"}
# The address of a global's field is a constant, unless a carrier stood in between.
IGNORED = {*CONTROL, "getelementptr"}
# Clang drops the slot of the result where a lone `return` is last in its block, which a carrier can prevent.
RESULT_SLOT = Counter(["alloca", "store", "load"])
LOCAL = re.compile(r"%[\w.$-]+")
CARRIER = re.compile(r"[\w.]*(?:umlaut|llvm\.[\w.]*annotation)[\w.]*", re.IGNORECASE)


def operations(function: Function, replaced: dict[str, str]) -> Counter[str]:
    def target(callee: str) -> str:
        return target(replaced[callee]) if callee in replaced else callee

    # Clang makes slots for some variables of dead code and not for others. One that nothing uses is no code.
    mentions = Counter(name for each in function.instructions for name in LOCAL.findall(each.text))
    unused = {id(each) for name, each in function.values.items() if each.opcode == "alloca" and mentions[name] == 1}
    code = [each for each in function.instructions if id(each) not in unused]
    names = [f"call {target(each.callee)}" if each.opcode == "call" else each.opcode for each in code]
    return Counter(unnumbered(name) for name in names if name not in IGNORED)


def unnumbered(symbol: str) -> str:
    """LLVM tells `.str.1` from `.str.2` by the order in which they were made."""
    return re.sub(r"\.\d+$", "", symbol)


def difference(clangs: Counter[str], umlauts: Counter[str]) -> str:
    changes = [f"-{count} {name}" for name, count in (clangs - umlauts).items()]
    changes += [f"+{count} {name}" for name, count in (umlauts - clangs).items()]
    return ", ".join(changes[:8])


def stand_ins(clangs: Module, umlauts: Module) -> dict[str, str]:
    """Clang uses a base's destructor for an empty one. With a directive, that stays a function which calls the base's."""
    found = {}
    for symbol, function in umlauts.functions.items():
        callees = [each.callee for each in function.instructions if each.opcode == "call"]
        if symbol not in clangs.functions and symbol.endswith("D2Ev") and len(callees) == 1:
            found[symbol] = callees[0]
    return found


def bodies(module: Module, replaced: dict[str, str]) -> dict[str, Counter[str]]:
    bodies: dict[str, Counter[str]] = {}
    for function in module.functions.values():
        if function.instructions and function.symbol not in replaced:
            bodies.setdefault(unnumbered(function.symbol), Counter()).update(operations(function, replaced))
    return bodies


def check(clangs: Module, umlauts: Module) -> Iterator[Finding]:
    expected, found = bodies(clangs, {}), bodies(umlauts, stand_ins(clangs, umlauts))
    for symbol in sorted(expected.keys() | found.keys()):
        function = clangs.functions.get(symbol) or umlauts.functions.get(symbol)
        at = function.name_at if function else None
        if symbol not in expected or symbol not in found:
            compiler = "clang" if symbol in expected else "umlaut"
            yield Finding("other shape", None, f"only {compiler} defines @{symbol}", at)
        elif expected[symbol] - found[symbol] or found[symbol] - expected[symbol] - RESULT_SLOT:
            yield Finding("other shape", None, f"{difference(expected[symbol], found[symbol])} in @{symbol}", at)

    for symbol in sorted(clangs.functions.keys() & umlauts.functions.keys()):
        all_of_them, kept = clangs.functions[symbol].variables.values(), umlauts.functions[symbol].variables.values()
        if len(kept) < len(all_of_them):
            detail = f"{len(all_of_them) - len(kept)} of the variables of @{symbol}"
            yield Finding("debug information lost", None, detail, min(set(all_of_them) - set(kept), default=None))

    if changes := difference(Counter(map(unnumbered, clangs.globals)), Counter(map(unnumbered, umlauts.globals))):
        yield Finding("other globals", None, changes)

    traces = set(CARRIER.findall(interesting(umlauts))) - set(CARRIER.findall(interesting(clangs)))
    if traces:
        yield Finding("carrier left", None, ", ".join(sorted(traces)[:8]))


def interesting(module: Module) -> str:
    """The lines that `CARRIER` can match. It is too slow for a whole module."""
    return "\n".join(line for line in module.text.split("\n") if "mlaut" in line or ".annotation" in line)
