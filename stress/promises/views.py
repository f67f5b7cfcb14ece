"""Views that are restricted in each object, and parameters that bear their pointer's promise.

All views point into one small array. In one block of a program each element belongs to one *owner*: a view with its
copies, or the plain pointers. So the promise is true by C's rule, and a copy or a reference must never be told apart.
"""

import dataclasses
import random

from .program import Program, maybe_hidden, maybe_inline, promise

ELEMENTS = 6

LAYOUTS = [
    "FIELD int *p;",
    "FIELD int *p; long size = 0;",
    "int tag = 0; FIELD int *p;",
    "long a = 0, b = 0; FIELD int *p; long c = 0;",
    "FIELD int *p; ~View() { see(1); }",
]
MEMBERS = """explicit View(int *start) : p(start) {}
int &operator[](int i) const { return p[i]; }
int get(int i) const { return p[i]; }
void set(int i, int value) { p[i] = value; }
int *begin() const { return p; }
View from(int i) const { return View(p + i); }"""
HELPERS = """struct Two { View first, second; };
struct Cursor { int *at; explicit Cursor(int *const &start) : at(start) {} int &operator*() const { return *at; } };
int *loose;
inline int &through(const View &v, int i) { return v[i]; }
inline int *copied(View v) { return v.begin(); }
NOINLINE int *far(View v) { return hide(v.p); }
NOINLINE int *far_reference(const View &v) { return hide(v.p); }
NOINLINE void keep(const View &v) { loose = v.p; }
template <class F> inline auto call(F f) { return f(); }
template <class F> NOINLINE auto call_far(F f) { return f(); }"""

# Each is an lvalue for element I that is based on the view V.
WAYS = [
    "V[I]", "V[I]", "V[I]", "V.p[I]", "through(V, I)", "V.from(I)[zero]", "V.begin()[I]", "*Cursor(V.begin() + I)",
    "copied(V)[I]", "far(V)[I]", "far_reference(V)[I]", "(keep(V), loose)[I]", "View(V)[I]", "*call([=] { return &V[I]; })",
    "*call([&] { return &V[I]; })", "*call_far([=] { return &V[I]; })", "*call_far([&] { return &V[I]; })",
    "(zero ? nullptr : V.p)[I]", "((int *)((long)V.p + zero))[I]",
]


@dataclasses.dataclass
class Owner:
    """`names` are the view, or references to it. With none, it is the plain pointer `raw`."""

    names: list[str]
    elements: list[int]


def owners(rng: random.Random, names: list[list[str]]) -> list[Owner]:
    """Shares the elements out among some views and the plain pointer."""
    everyone = [Owner(own, []) for own in [*names, []]]
    for element in range(ELEMENTS):
        rng.choice(everyone).elements.append(element)
    return [owner for owner in everyone if owner.elements]


def accesses(rng: random.Random, everyone: list[Owner]) -> list[str]:
    lines = []
    for _ in range(rng.randint(4, 10)):
        owner = rng.choice(everyone)
        index = rng.choice(owner.elements)
        store = f"{spell(rng, owner, index)} += {rng.randint(1, 99)};"
        lines.append(rng.choice([store, store, f"for (int k = 0; k < 3 + zero; ++k) {store}"]))
        lines.append(f"sum = sum * 3 + {spell(rng, owner, index)};")
    return lines


def spell(rng: random.Random, owner: Owner, index: int) -> str:
    if not owner.names:
        return f"raw[{index} + zero]"
    way = rng.choice(WAYS).replace("View", "\0").replace("V", rng.choice(owner.names))
    return way.replace("\0", "View").replace("I", f"({index} + zero)")


def block(rng: random.Random) -> list[str]:
    """Statements that make views of `raw`, and use them. The next block shares the elements out anew."""
    shape = rng.choice(["locals", "members", "references", "assigned", "loop"])
    made, names = {
        "locals": ("View a(raw), b(hide(raw));", [["a"], ["b"]]),
        "members": ("Two two{View(raw), View(hide(raw))};", [["two.first"], ["two.second"]]),
        "references": ("View a(hide(raw)), b(raw); View &same = *hide(&a);", [["a", "same"], ["b"]]),
        "assigned": ("View a(nullptr), b(hide(raw)); a = View(raw);", [["a"], ["b"]]),
        "loop": ("View a(hide(raw)), b(hide(raw));", [["a"], ["b"]]),
    }[shape]
    head = "for (int round = 0; round < 2 + zero; ++round) " if shape == "loop" else ""
    return [head + "{", made, *accesses(rng, owners(rng, names)), "}"]


def views(rng: random.Random) -> Program:
    field = promise(["umlaut::pointee::restrict(per_object)"])
    declarations = [f"struct View {{ {rng.choice(LAYOUTS).replace('FIELD', field)}\n{MEMBERS}\n}};", HELPERS]
    start, end = "int zero, int *raw) { unsigned long sum = 0;", "return sum; }"
    made, zero = "View(hide(+all))", maybe_hidden(rng, "0")
    signatures = {
        "View a, View b": ([["a"], ["b"]], f"{made}, {made}"),
        "Two two": ([["two.first"], ["two.second"]], f"Two{{{made}, {made}}}"),
        "const Two &two": ([["two.first"], ["two.second"]], f"Two{{{made}, {made}}}"),
        "const View &a, View &same": ([["a", "same"]], "one, one"),
        "const Two &two, const View &same": ([["two.first", "same"], ["two.second"]], "both, both.first"),
    }
    body = [f"int all[{ELEMENTS}] = {{}};"]
    for number in range(2):
        parameters, (names, arguments) = rng.choice(list(signatures.items()))
        inside = accesses(rng, owners(rng, names))
        declarations += [f"{maybe_inline(rng)}unsigned long f{number}({parameters}, {start}", *inside, end]
        call = f"see(f{number}({arguments}, {zero}, hide(+all)));"
        holders = f"View one = {made};" if "one" in arguments else f"Two both{{{made}, {made}}};" if "both" in arguments else ""
        body.append(f"{{ {holders} {call} }}")
    declarations += [f"{maybe_inline(rng)}unsigned long blocks({start}", *block(rng), *block(rng), end]
    return Program(declarations, [*body, f"see(blocks({zero}, hide(+all)));", "for (int value : all) see(value);"])


def spans(rng: random.Random) -> Program:
    """A restricted parameter of class type. Its copies are based on it."""
    layout = rng.choice(LAYOUTS).replace("FIELD", "")
    directive = promise([rng.choice(["umlaut::pointee::restrict", "llvm::parameter::attribute::noalias"]),
                         *rng.sample(["llvm::parameter::attribute::nonnull", "llvm::parameter::attribute::align(4)"], rng.randint(0, 2))])
    everyone = owners(rng, [["a"]])
    declarations = [f"struct View {{ {layout}\n{MEMBERS}\n}};", HELPERS,
                    f"{maybe_inline(rng)}unsigned long f({directive}View a, int zero, int *raw) {{ unsigned long sum = 0;",
                    *accesses(rng, everyone), "return sum; }"]
    return Program(declarations, [f"int all[{ELEMENTS}] = {{}};", "see(f(View(hide(+all)), hide(0), hide(+all)));"])
