"""Restricted pointers, and copies of them that take every way round.

All pointers go into one small array, so most accesses could alias. An access is written only if C's rule allows it:
while a restricted pointer lives, an element is accessed either only through pointers based on it, or only through others.
"""

import dataclasses
import random

from .program import Program, maybe_inline

ELEMENTS = 3

HELPERS = """int *stash;
struct Box { long pad; int *inside; };
NOINLINE int *same(int *p) { return hide(p); }
NOINLINE int *through(int *const &p) { return p; }
NOINLINE void put(int *p) { stash = p; }
NOINLINE int *unbox(Box box) { return box.inside; }
NOINLINE int *last(int n, ...) { va_list l; va_start(l, n); int *p = va_arg(l, int *); va_end(l); return p; }
template <class F> NOINLINE auto call(F f) { return f(); }"""

# Each declares NEW as a pointer that is based on OLD, and equal to it.
COPIES = [
    "int *NEW = OLD + zero;",
    "int *NEW = same(OLD);",
    "int *NEW = through(OLD) + zero;",
    "int **NEW_at = &OLD; int *NEW = *hide(NEW_at);",
    "int *&NEW_ref = OLD; int *NEW = NEW_ref + zero;",
    "put(OLD); int *NEW = stash;",
    "Box NEW_a{0, OLD}, NEW_b = NEW_a; int *NEW = NEW_b.inside + zero;",
    "int *NEW = unbox({0, OLD});",
    "int *NEW; __builtin_memcpy(&NEW, &OLD, sizeof NEW); NEW += zero;",
    "int *NEW = (int *)((unsigned long)OLD + zero);",
    "union { int *p; long n; } NEW_u{OLD}; NEW_u.n += zero; int *NEW = NEW_u.p;",
    "int *NEW = [=] { return OLD; }() + zero;",
    "int *NEW = call([&] { return OLD; });",
    "int *NEW = call([=] { return [&] { return OLD + zero; }(); });",
    "int *NEW; [&] { NEW = OLD + zero; }();",
    "int *NEW = last(0, OLD);",
    "int *NEW; try { throw OLD; } catch (int *thrown) { NEW = thrown; }",
    "int *NEW = zero ? nullptr : OLD + zero;",
    "int *NEW_all[2] = {OLD, OLD}; int *NEW = NEW_all[zero];",
    "int *NEW = nullptr; for (int *later = nullptr; !NEW; later = OLD + zero) NEW = later;",
]


@dataclasses.dataclass(frozen=True)
class Pointer:
    text: str
    # The restricted pointers that it is based on.
    bases: frozenset[int] = frozenset()


class Writer:
    """Writes statements, and keeps account of the promises that are in force."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.names = 0
        # For each restricted pointer that lives, and each element: whether its accesses are based on that pointer.
        self.owners: dict[int, dict[int, bool]] = {}

    def fresh(self) -> int:
        self.names += 1
        return self.names

    def element(self, pointer: Pointer, index: int) -> str | None:
        """An lvalue, unless accessing it would break a promise."""
        if any(owned.get(index, key in pointer.bases) != (key in pointer.bases) for key, owned in self.owners.items()):
            return None
        for key, owned in self.owners.items():
            owned[index] = key in pointer.bases
        return f"{pointer.text}[{index}{self.rng.choice(['', '', ' + zero'])}]"

    def accesses(self, pointers: list[Pointer]) -> str:
        """A store, another that may overwrite it, and a load."""
        index = self.rng.randrange(ELEMENTS)
        first, second = self.rng.choice(pointers[-3:]), self.rng.choice(pointers)
        if self.rng.random() < 0.5:
            first, second = second, first
        stored = self.element(first, index)
        other = self.element(second, index) or self.element(second, (index + 1) % ELEMENTS)
        parts = [f"{place} = {self.fresh()};" for place in (stored, other) if place]
        if parts and self.rng.random() < 0.3:
            parts[0] = f"for (long k = 0; k <= zero; ++k) {parts[0]}"
        return " ".join([*parts, f"sum = sum * 31 + {stored};"] if stored else parts)

    def copy(self, old: Pointer) -> Pointer:
        name = f"q{self.fresh()}"
        self.lines.append(self.rng.choice(COPIES).replace("NEW", name).replace("OLD", old.text))
        return Pointer(name, old.bases)

    def program(self, declarations: list[str], parameters: str = "", arguments: str = "") -> Program:
        head = f"{maybe_inline(self.rng)}unsigned long work(int *x, int *y, long zero{parameters}) {{"
        body = ["unsigned long sum = 0;", *self.lines, "return sum;"]
        calls = f"  for (int i = 0; i < 2; ++i) see(work(hide(+row), hide(+row), hide(0){arguments}));"
        return Program([HELPERS, f"int row[{ELEMENTS}];", *declarations, head, *(f"  {line}" for line in body), "}"],
                       [calls, "  for (int one : row) see(one);"])


def block_of_locals(writer: Writer, outer: list[Pointer], depth: int) -> None:
    rng, key = writer.rng, writer.fresh()
    source = rng.choice(outer)
    pointers = [*outer, Pointer(f"r{key}", source.bases | {key})]
    writer.lines.append(rng.choice(["{", "{", "for (int i = zero; i < 2; ++i) {"]))
    writer.lines.append(f"RESTRICT int *r{key} = {rng.choice([source.text, f'same({source.text})'])};")
    writer.owners[key] = {}
    for _ in range(rng.randrange(2, 6)):
        match rng.randrange(7):
            case 0 | 1:
                pointers.append(writer.copy(rng.choice(pointers[len(outer):])))
                writer.lines.append(writer.accesses(pointers))
            case 2 if depth < 2:
                block_of_locals(writer, pointers, depth + 1)
            case 3:
                form = rng.choice(["[&] {{ {} }}();", "call([=, &sum] {{ {} }});", "call([&] {{ {} }});"])
                writer.lines.append(form.format(writer.accesses(pointers)))
            case _:
                writer.lines.append(writer.accesses(pointers))
    del writer.owners[key]
    writer.lines.append("}")
    writer.lines.append(writer.accesses(outer))


def restricted_locals(rng: random.Random) -> Program:
    writer = Writer(rng)
    pointers = [Pointer("x"), Pointer("y")]
    for _ in range(2):
        block_of_locals(writer, pointers, 0)
    # The closure outlives the restricted pointer, and with that the promise.
    inside = writer.accesses([Pointer("y"), Pointer("kept")])
    if rng.random() < 0.3:
        writer.lines.append(f"auto later = [&] {{ RESTRICT int *kept = x; return [=, &sum] {{ {inside} }}; }}();")
        writer.lines.append("call(later);")
    return writer.program([])


def restricted_rows(rng: random.Random) -> Program:
    """A local that is declared in a loop promises nothing of other iterations, which use its row by other pointers."""
    rows, width = rng.randrange(2, 5), f"{rng.choice([1, ELEMENTS])} + zero"
    own = rng.choice(["x", f"x + i % 2 * {ELEMENTS}"])
    # An iteration uses the first row either through the restricted pointer, or through `y`, which is equal to `x`.
    is_free = f"i == {rng.randrange(1, rows)}" if own == "x" else "i % 2"
    other = rng.choice(["sum = sum * 31 + *y;", "*y += 3;", "return sum + *y;", "sum += y[1], y[1] = 9;"])
    access = rng.choice(["r[k] = 40 + i;", "r[k] += i + 1;", "sum = sum * 31 + r[k];", "*r++ = i + 5;"])
    declarations = [
        f"int rows[{2 * ELEMENTS}];",
        "NOINLINE unsigned long work(int *x, int *y, long zero) {",
        f"  unsigned long sum = 0; *y = 7;\n  for (long i = zero; i < {rows} + zero; ++i) {{",
        f"    RESTRICT int *r = {own};",
        f"    if ({is_free}) {{ {other} {'continue;' if own == 'x' else ''} }}",
        f"    for (long k = 0; k < {width}; ++k) {access}",
        "  }\n  return sum;\n}",
    ]
    return Program(declarations, ["  see(work(hide(+rows), hide(+rows), hide(0)));", "  for (int one : rows) see(one);"])


def ended_fields(rng: random.Random) -> Program:
    """The object that holds a restricted field goes, with no destructor to call. Then its memory is used by name."""
    end = rng.choice(["slot->reset();", "slot->is_full = false;", "slot->number = 0;", "destroy(&slot->view);"])
    through, named = "slot->view.p[zero]", "cell"
    first, second = rng.choice([(f"{through} = 1;", f"sum += {named};"), (f"sum += {through};", f"{named} = 2;")])
    declarations = [
        "struct View { RESTRICT int *p; };",
        "struct Slot { union { View view; long number; }; bool is_full; void reset() { view.~View(); is_full = false; } };",
        "template <class T> void destroy(T *object) { object->~T(); }",
        "int cell;",
        f"NOINLINE long work(Slot *slot, long zero) {{ long sum = 0; {first} {end} {second} return sum; }}",
    ]
    return Program(declarations, ["  Slot slot{{{&cell}}, true}; cell = 5; see(work(&slot, hide(0))); see(cell);"])


def restricted_fields(rng: random.Random) -> Program:
    """A field's promise lasts from when it is set until it is set again, or its object goes."""
    writer = Writer(rng)
    plain = [Pointer("x"), Pointer("y"), Pointer("row")]
    is_local, copying = rng.random() < 0.5, rng.choice([0, 0.25])
    for _ in range(3):
        # What is stored before the promise starts is read after it has ended.
        outside = writer.element(rng.choice(plain), rng.randrange(ELEMENTS))
        writer.lines.append(f"{outside} = {writer.fresh()};")
        name = "local." if is_local else "given->"
        writer.lines.append("{ View local{x, y};" if is_local else "{ *given = View{x, y};")
        for _ in range(rng.randrange(1, 4)):
            keys = [writer.fresh(), writer.fresh()]
            writer.owners = {key: {} for key in keys}
            fields = [Pointer(name + field, frozenset([key])) for field, key in zip("ab", keys)]
            pointers = [*plain, *fields]
            for _ in range(rng.randrange(1, 4)):
                if rng.random() < copying:
                    pointers.append(writer.copy(rng.choice(fields)))
                writer.lines.append(writer.accesses(pointers))
            if is_local and rng.random() < 0.5:
                break
            writer.lines.append(rng.choice([
                f"exchange({name}a, {name}b);", f"{name}turn();", f"{name}a = y, {name}b = x;",
                f"{{ int *old = {name}a; {name}a = {name}b; {name}b = old; }}",
            ]))
        writer.owners = {}
        writer.lines.append("}" if is_local else "given->a = given->b = nullptr; }")
        writer.lines.append(f"sum = sum * 31 + {outside};")
    declarations = [
        "inline void exchange(int *&one, int *&other) { int *old = one; one = other; other = old; }",
        "struct View { RESTRICT int *a; RESTRICT int *b; void turn() { *this = View{b, a}; } } view;",
    ]
    return writer.program(declarations, ", View *given", ", hide(&view)")
