"""Promises that reach into inline functions, and `false`, which keeps one out."""

import random

from .program import Program, maybe_hidden, maybe_inline, promise


def inline_code(rng: random.Random) -> Program:
    """A promise is true of the inline functions as one statement calls them, and false as another does."""
    limit = rng.choice([2, 10, 200])
    inlined = "umlaut::region::inlined"
    depth = rng.randint(1, 3)
    declarations = [
        "inline unsigned sum0(const unsigned *p, unsigned n) { return n ? *p + sum0(p + 1, n - 1) : 0; }",
        *(f"{rng.choice(['inline', 'static', 'template <class = void>'])} unsigned sum{level}(const unsigned *p, unsigned n) "
          f"{{ return [&] {{ return sum{level - 1}(p, n); }}() * 2 / 2; }}" for level in range(1, depth + 1)),
        f"inline bool is_small(const unsigned &value) {{ return value < {limit}; }}",
        f"struct Small {{ {promise([inlined, f'llvm::pointee::metadata::range(0, {limit})'])}const unsigned *p;",
        "  const unsigned &operator[](int i) const { return p[i]; } const unsigned *begin() const { return p; } };",
        "inline const unsigned &larger(const unsigned &a, const unsigned &b) { return a < b ? b : a; }",
        f"struct Bits {{ unsigned low : 3, high : 20; }}; struct Packed {{ {promise([inlined, 'llvm::pointee::metadata::range(0, 8)'])}Bits *p;",
        "  Bits &operator*() const { return *p; } };",
    ]
    facts = rng.sample(["llvm::instruction::flag::nuw", "llvm::instruction::flag::exact", f"llvm::metadata::range(0, {3 * limit})"], rng.randint(1, 3))
    small = ", ".join(maybe_hidden(rng, f"{rng.randrange(limit)}u") for _ in range(3))
    steps = [
        f"{promise([inlined, *facts])}result = sum{depth}(small, 3); see(result);",
        f"see(sum{depth}(large, 3)); see(is_small(large[0]));",
        "see(is_small(view[1])); see(larger(view[0], large[1]) > 1000);",
        f"for (const unsigned *at = view.begin(); at != large + 1; at = at == small ? large : at + 1) see(*at < {limit});",
        "{ Bits bits{hide(5u), hide(99999u)}; see((*Packed{&bits}).low); }",
    ]
    rng.shuffle(steps)
    body = [f"unsigned small[] = {{{small}}}, large[] = {{hide(~0u), hide(~0u - 7), hide(9999u)}}, result;", "Small view{small};"]
    return Program(declarations, body + steps)


def removals(rng: random.Random) -> Program:
    """A promise is false inside the statement that takes it off."""
    flag, wrong = rng.choice([("nuw", "n + ~0u"), ("nsw", "n + 0x7FFFFFFFu"), ("exact", "n / 2"), ("nnan", "(x / x != x / x)")])
    off, on = promise([f"llvm::instruction::flag::{flag}(false)"]), f"llvm::instruction::flag::{flag}"
    declarations = [
        f"inline unsigned inner(unsigned n, float x) {{ {off}return {wrong}; }}",
        f"{promise([on, 'umlaut::region::inlined'])}{maybe_inline(rng)}unsigned outer(unsigned n, float x) {{",
        f"  unsigned first; {off}{{ first = {wrong}; {promise([on])}n = n * 2 / 2; }}",
        f"  {off}return first ^ inner(n, x); }}",
    ]
    return Program(declarations, [f"see(outer({maybe_hidden(rng, '3u')}, hide(0.f)));"])
