"""Promises on code for which clang, or inlining, makes accesses that the source does not show."""

import random

from .abi import FUNCTION, PURE
from .program import Program, maybe_hidden, maybe_inline, promise

META = "llvm::metadata"


def accesses(rng: random.Random) -> Program:
    """Each access is in the function with the promise, or some calls further in."""
    declarations = [
        "struct Base { int x; }; struct Derived : virtual Base { int y; };",
        "struct Bits { unsigned low : 4, high : 4; }; struct Holder { int &number; }; struct Span { int *p; long n; };",
    ]

    def function(result: str, name: str, parameter: str, effects: str, body: str) -> None:
        for depth in range(rng.randrange(3)):
            declarations.append(f"{maybe_inline(rng)}{result} {name}{depth}({parameter} p) {{ {body} }}")
            body = f"return {name}{depth}(p);"
        directives = promise([f"{FUNCTION}::memory({effects})", *rng.sample(PURE, rng.randrange(2, len(PURE) + 1))])
        declarations.append(f"{directives}NOINLINE {result} {name}({parameter} p) {{ {body} }}")

    function("Base *", "upwards", "Derived *", "none", "return p;")
    function("void", "set_low", "Bits *", rng.choice(["write", "argmem: write"]), "p->low = 3;")
    function("void", "set_number", "Holder *", "write", "p->number = 8;")
    function("int", "front", "Span", "read", "return p.p[0];")
    safe = promise([f"{FUNCTION}::speculatable", f"{FUNCTION}::memory(none)", *PURE])
    reads_this = promise([f"{FUNCTION}::memory(argmem: read)"])
    declarations += [
        f"struct Counter {{ int value; {safe}NOINLINE unsigned twice(unsigned n) const {{ return n * 2; }}",
        f"  NOINLINE int run() {{ auto get = [this] {reads_this}() NOINLINE {{ return value; }};",
        "    value = 1; int first = get(); value = 2; int second = get(); value = 3; return first * 10 + second; } };",
        "NOINLINE unsigned tested(const Counter *p, unsigned n) { return p ? p->twice(n) : 0; }",
        "struct Four { long all[4]; }; NOINLINE Four four(long n) { return {{n, 2, 3, 4}}; }",
    ]
    statements = [
        "{ Derived one; see(upwards(&one) == &static_cast<Base &>(one)); }",
        f"{{ Bits one{{1, {rng.randrange(1, 16)}}}; set_low(&one); see(one.high * 16 + one.low); }}",
        "{ int number = 0; Holder one{number}; set_number(&one); see(number); }",
        f"{{ int row[2] = {{{maybe_hidden(rng, '1')}}}; see(front({{row, 2}})); row[0] = 5; see(front({{row, 2}})); }}",
        "see(Counter().run()); see(tested(hide<Counter *>(nullptr), 4));",
        f"{{ int i = hide({rng.randrange(4)}); long got; {promise([f'{META}::invariant::load'])}got = four(7).all[i]; see(got); }}",
    ]
    return Program(declarations, [f"  {statement}" for statement in rng.sample(statements, 4)])


def parallel_loops(rng: random.Random) -> Program:
    """Iterations share nothing in the source. In the IR they share local arrays, and the bytes around a bit-field."""
    parallel = promise([f'{META}::access::group("g")', f'{META}::loop::parallel_accesses("g")',
                        f"{META}::loop::vectorize::width({rng.choice([2, 4, 8])})"])
    picks = "int all[4]; for (int k = 0; k < 4; ++k) all[((n >> 3) + k) & 3] = n + k; n = all[(n >> 2) & 3];"
    body = rng.choice([f"int n = in[i]; {picks} out[i] = n;", "out[i] = pick(in[i]);", "out[i] = outer(in[i]);",
                       "out[i] = in[i] * 3;", "bits[i].low = in[i];"])
    declarations = [
        f"static int pick(int n) {{ {picks} return n; }}",
        "static int outer(int n) { return pick(n) + 1; }",
        "struct Bits { unsigned low : 4, high : 4; } bits[64];",
        f"NOINLINE void work(int *out, const int *in, int count) {{ {parallel}for (int i = 0; i < count; ++i) {{ {body} }} }}",
    ]
    return Program(declarations, [
        f"  int in[64], out[64] = {{}}; for (int i = 0; i < 64; ++i) in[i] = i * {rng.randrange(50, 200)};",
        "  work(out, in, hide(64)); for (int i = 0; i < 64; ++i) see(out[i] + bits[i].low);",
    ])
