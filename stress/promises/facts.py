"""Promises about floats, pointers, alias scopes and linkage."""

import random

from .program import Program, maybe_hidden, maybe_inline, promise


def floats(rng: random.Random) -> Program:
    """No operator of the source meets a NaN or an infinity. What classifies a value does, and so does a packed struct."""
    finite = promise(["llvm::instruction::flag::nnan", "llvm::instruction::flag::ninf"])
    odd = rng.choice(["__builtin_inff()", "-__builtin_inff()", '__builtin_nanf("")'])
    statements = [
        "see(long(a * b + a));", "see(a < b ? long(a - b) : long(b / 2));", "see(long(++a));",
        "see(__builtin_fpclassify(1, 2, 3, 4, 5, odd));", "see(__builtin_isinf_sign(odd));",
        "see(__builtin_isunordered(a, odd));", "see(long(first(Two{a, odd})));", "see(long(two(a).first));",
    ]
    declarations = [
        "struct Two { float first, second; };",
        f"{maybe_inline(rng)}float first(Two two) {{ return two.first; }}",
        f"{maybe_inline(rng)}Two two(float a) {{ return {{a, {odd}}}; }}",
        f"{maybe_inline(rng)}void work(float a, float b, float odd) {{",
        *(f"  {finite}{statement}" for statement in rng.sample(statements, 5)),
        "}",
    ]
    arguments = ", ".join(maybe_hidden(rng, text) for text in (f"{rng.randrange(9)}.f", f"{rng.randrange(9)}.f", odd))
    return Program(declarations, [f"  work({arguments});"])


def pointers(rng: random.Random) -> Program:
    """Each loaded pointer of the source is aligned. A reference and a pointer to a table are none."""
    alignment = rng.choice([16, 32, 64])
    facts = [f"align({alignment})", "nonnull", f"dereferenceable({alignment})", "noundef"]
    on_loads = promise([f"llvm::metadata::{fact}" for fact in facts])
    on_parameter = promise([f"llvm::parameter::attribute::{fact}" for fact in [*facts, "readonly"]])
    invariant = promise(["llvm::pointee::metadata::invariant::load"])
    statements = [
        f"see((unsigned long)h->data % {alignment});", f"see((unsigned long)&h->alias % {alignment} + *h->data);",
        "see(h->get() + h->data[1]);", "see(h->callback(h->data[0]));",
    ]
    declarations = [
        f"alignas({alignment}) int row[32] = {{1, 2, 3}};",
        f"__attribute__((aligned({alignment}))) int twice(int n) {{ return 2 * n; }}",
        "struct Holder { int *data = row; int &alias = row[1]; int (*callback)(int) = twice;",
        "  virtual int get() { return 7; } };",
        f"{maybe_inline(rng)}void work(Holder *h, {on_parameter}int *unused) {{",
        *(f"  {on_loads}{statement}" for statement in rng.sample(statements[:3], 2)),
        f"  {promise(['llvm::metadata::callees(twice)'])}{{ {statements[3]} see(h->get()); }}",
        "}",
        f"{maybe_inline(rng)}int again({invariant}const Holder &h, int *other) {{",
        "  int before = h.data[0]; *other = before + 1; return h.data[0];\n}",
    ]
    holder = maybe_hidden(rng, "&holder")
    return Program(declarations, [f"  Holder holder; work({holder}, row); see(again(*{holder}, hide(+row)));"])


def scopes(rng: random.Random) -> Program:
    """Each member is a scope of its own, also where it shares its bytes with others."""
    members = ["low", "high", "whole", "lanes.x", "lanes.y"]
    lines = []
    for step in range(8):
        member, through = rng.randrange(len(members)), rng.choice("pq")
        others = ", ".join(f'"m{index}"' for index in range(len(members)) if index != member)
        scope = promise([f'llvm::metadata::alias::scope("m{member}")', f"llvm::metadata::noalias({others})"])
        place = f"{through}->{members[member]}"
        lines.append(f"  {scope}" + rng.choice([f"{place} = {step + 1};", f"{place} += 1;", f"sum = sum * 31 + {place};"]))
    declarations = [
        "struct S { unsigned low : 4, high : 4; int whole; vec<int, 2> lanes; };",
        f"{maybe_inline(rng)}unsigned long work(S *p, S *q) {{\n  unsigned long sum = 0;", *lines, "  return sum;\n}",
    ]
    body = ["  S s{}; see(work(hide(&s), hide(&s)));", *(f"  see(s.{member});" for member in members)]
    return Program(declarations, body)


def linkage(rng: random.Random) -> Program:
    kinds = ["external", "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr"]
    function, variable = (promise([f"llvm::{group}::linkage::{rng.choice(kinds)}"]) for group in ("function", "variable"))
    inline = rng.choice(["", "inline "])
    declarations = [
        f"{variable}{inline}int counter = {rng.choice(['4', 'hide(4)'])};",
        f"{function}{rng.choice(['', 'inline '])}int next(int n) {{",
        "  static int calls = hide(1); if (n < 0) throw n; return counter += n + calls++;\n}",
    ]
    body = ["  see(next(1)); see(hide(&next)(2));", "  try { next(-1); } catch (int n) { see(n); }", "  see(counter);"]
    return Program(declarations, body)
