"""Promises on functions whose parameters, results and variants the ABI changes."""

import random

from .integers import TYPES
from .program import Program, maybe_hidden, maybe_inline, promise

FUNCTION = "llvm::function::attribute"
PURE = [f"{FUNCTION}::{name}" for name in ("nounwind", "willreturn", "nofree", "nosync", "norecurse")]


def record(rng: random.Random) -> tuple[str, int]:
    """A class that goes in registers, on the stack or by its address, and the number of its fields."""
    count = rng.choice([1, 2, 3, 5])
    fields = " ".join(f"{rng.choice(['char', 'int', 'long', 'float', 'double'])} f{index};" for index in range(count))
    return f"struct R {{ {fields} {rng.choice(['', '', '~R() {}'])} }};", count


def memory_effects(rng: random.Random) -> Program:
    declaration, count = record(rng)
    effect = rng.choice([f"{FUNCTION}::memory(none)", f"{FUNCTION}::readnone", f"{FUNCTION}::memory(read)",
                         "umlaut::speculatable"])
    pure = promise([effect, *rng.sample(PURE, rng.randrange(2, len(PURE) + 1))])
    on_call = promise(["llvm::call::attribute::memory(none)", "llvm::call::attribute::willreturn"])
    total = " + ".join(f"r.f{index}" for index in range(count))
    declarations = [
        declaration,
        f"{pure}NOINLINE long sum(R r) {{ return {total}; }}",
        f"NOINLINE long plain_sum(R r) {{ return {total}; }}",
        f"{pure}NOINLINE R make(int n) {{ R r{{}}; r.f0 = n; r.f{count - 1} += 2; return r; }}",
        "struct Big { long a, b, c; };",
        f"{promise([f'{FUNCTION}::memory(none)', *PURE])}NOINLINE long rest(int n, ...) {{",
        "  va_list l; va_start(l, n); Big big = va_arg(l, Big); va_end(l); return big.a + big.c + n;\n}",
    ]
    body = [f"  R r = make({maybe_hidden(rng, '3')}); long got;"]
    for step in range(4):
        body.append(f"  r.f{rng.randrange(count)} = {maybe_hidden(rng, str(step + 4))};")
        body.append(rng.choice([
            "  see(sum(r));",
            f"  r = make({step}); see({total});",
            f"  {on_call}got = plain_sum(r); see(got);",
            f"  see(rest(1, Big{{(long)r.f0, 0, {step}}}));",
            f"  see([r, n = hide({step})] {promise([f'{FUNCTION}::memory(none)', *PURE])}() NOINLINE {{ return long({total} + n); }}());",
        ]))
    return Program(declarations, body)


def classes(rng: random.Random) -> Program:
    """Constructors set a pointer to a table, `delete` frees, and thunks move `this` and the result."""
    idle = promise([f"{FUNCTION}::memory(none)", *rng.sample(PURE, rng.randrange(2, len(PURE) + 1))])
    aligned = promise(["llvm::result::attribute::align(64)", "llvm::result::attribute::dereferenceable(64)"])
    reads = promise([f"{FUNCTION}::memory(argmem: read)", *PURE[:2]])
    inline, virtual = rng.choice(["", "NOINLINE "]), rng.choice(["", "virtual "])
    declarations = [
        "int freed;",
        f"struct Left {{ {idle}{inline}Left() {{}} {idle}{inline}virtual ~Left() {{}} virtual int kind() {{ return 1; }}",
        "  static void *operator new(size_t size) { return aligned_alloc(64, (size + 63) / 64 * 64); }",
        "  static void operator delete(void *p) { ++freed; free(p); } };",
        "struct Right { int value; virtual int get() = 0; virtual Right *self(int, ...) = 0; };",
        f"struct alignas(64) Both : Left, {virtual}Right {{",
        f"  {idle}{inline}~Both() override {{}}",
        f"  {reads}{inline}int get() override {{ return value; }}",
        f"  {aligned}Both *self(int, ...) override; }};",
        "Both *Both::self(int, ...) { return this; }",
    ]
    body = [
        f"  Left *left = {maybe_hidden(rng, 'new Left')}; see(left->kind()); delete left; see(freed);",
        f"  Both *both = new Both; Right *right = {maybe_hidden(rng, '(Right *)both')};",
        "  right->value = 4; see(right->get()); right->value = 5; see(right->get());",
        "  see((unsigned long)right->self(0) % 64); delete both; see(freed);",
    ]
    return Program(declarations, body)


def parameters(rng: random.Random) -> Program:
    """Ranges on what the ABI may pack, and the size of an allocation behind parameters that it splits or drops."""
    ty = rng.choice(TYPES[:6])
    lanes = rng.choice([1, 2, 4])
    low = rng.randrange(-5 if ty.signed else 1, 6)
    values = [rng.randrange(low, low + 9) for _ in range(lanes)]
    bounds = f"range({min(values)}, {max(values) + 1})"
    both = promise([f"llvm::result::attribute::{bounds}"]), promise([f"llvm::parameter::attribute::{bounds}"])
    # Vectors of eight bytes travel as a `double`, which has no range.
    is_vector = lanes > 1 and ty.bits * lanes != 64
    vector = f"__attribute__((ext_vector_type({lanes})))" if is_vector else ""
    given = f"V{{{', '.join(map(str, values))}}}" if is_vector else str(values[0])
    before = rng.choices(["Empty", "Split", "Big", "int"], k=rng.randrange(3))
    is_member, size = rng.random() < 0.4, rng.randrange(20, 200)
    allocator = promise([f'umlaut::allocator("pool", {len(before) + is_member})'])
    signature = ", ".join([*before, "size_t bytes", "size_t"])
    arguments = ", ".join([*({"int": "2", "Split": "Split{1, 2}"}.get(one, one + "{}") for one in before), str(size), "3"])
    scope = "Pool::" if is_member else ""
    prototype = f"{allocator}NOINLINE void *take({signature});"
    declarations = [
        f"typedef {ty.name} V {vector};",
        f"{both[0]}{maybe_inline(rng)}V pass({both[1]}V v) {{ return v; }}",
        "struct Empty {}; struct Split { long a, b; }; struct Big { long a[4]; };",
        f"struct Pool {{ {prototype} }};" if is_member else prototype,
        f"void *{scope}take({signature}) {{ return malloc(bytes); }}",
    ]
    body = [
        f"  V v = pass({given}); see({f'v[{lanes - 1}]' if is_vector else 'v'});",
        f"  void *block = {'Pool().' if is_member else ''}take({arguments});",
        f"  see(__builtin_dynamic_object_size(block, 0) >= {size}); free(block);",
    ]
    return Program(declarations, body)
