"""generate.py SEED none|true|ignored: one program for each seed, with that kind of directive in it."""
import random
import re
import sys

shape, mode = random.Random(int(sys.argv[1])), sys.argv[2]
IGNORED = {"code": 'llvm::metadata::named("acme.note", 1)', "loop": 'llvm::metadata::loop::named("acme.loop", 2)',
           "function": 'llvm::function::metadata::named("acme.f")', "pointer": 'llvm::pointee::metadata::named("acme.p")'}


def specifier(kind, *true):
    chosen = shape.sample(true, shape.randint(0, min(2, len(true))))
    return "" if mode == "none" or not chosen else f"[[{', '.join(chosen) if mode == 'true' else IGNORED[kind]}]] "


def value():
    """An expression in [0, 100), which reads only such numbers."""
    index = f"(s + {shape.randint(0, 9)}) % 16"
    return shape.choice([f"in[{index}]", f"cell.level", "op(in[s % 16])", f"{shape.randint(0, 99)}u", f"(s > 50 ? in[{index}] : 3u)"])


def statement(depth, in_loop):
    code = specifier("code", "llvm::metadata::nontemporal", "llvm::metadata::unpredictable", "llvm::instruction::flag::nuw",
                     "llvm::metadata::callees(half, flip)", "llvm::call::attribute::noinline", "llvm::metadata::noundef")
    loop = specifier("loop", "llvm::metadata::loop::unroll::count(2)", "llvm::metadata::loop::mustprogress",
                     "llvm::metadata::loop::interleave::count(2)", "llvm::metadata::loop::licm::disable")
    i, inner = f"i{depth}", lambda loop=in_loop: statement(depth + 1, loop)
    simple = [lambda: f"{code}s = (s + {value()}) % 100;", lambda: f"{code}out[s % 16] = {value()};",
              lambda: f"{{ {specifier('code', 'llvm::metadata::range(0, 100)')}unsigned v = {value()}; s = v; }}",
              lambda: f"{{ unsigned *alias = out + s % 8; {code}*alias = 7; s = out[s % 8]; }}",
              lambda: f"if (s == {shape.randint(0, 99)}) {code}{shape.choice(['return s;', 'goto done;', 'throw s;'] + ['break;', 'continue;'] * 2 * in_loop)}"]
    nested = [lambda: f"{code}{loop}for (unsigned {i} = 0; {i} < {shape.randint(1, 5)}; ++{i}) {{ {inner(True)} {inner(True)} }}",
              lambda: f"{{ unsigned {i} = 3; {loop}while ({i} && {i}--) {{ {inner(True)} }} }}",
              lambda: f"{{ unsigned {i} = 0; {loop}do {{ {inner(True)} }} while (++{i} < 2); }}",
              lambda: f"{code}if ({value()} % 2) {{ {inner()} }} else {{ {inner()} }}",
              lambda: f"{code}{{ guard g{{s}}; {inner()} {inner()} }}",
              lambda: f"{code}try {{ {inner()} s = risky(s); }} catch (unsigned thrown) {{ s = thrown; {inner()} }}",
              lambda: f"{code}switch (s % 3) {{ case 0: {inner()} break; default: {inner()} }}",
              lambda: f"{code}[&] {{ out[s % 16] = (out[1] + {value()}) % 100; }}();"]
    text = shape.choice(simple + (nested if depth < 3 else []))()
    # On a statement that jumps, a directive may change the order of blocks.
    return text.replace(code, "", 1) if mode == "ignored" and re.search("return|goto|break|continue", text) else text


print(f"""extern "C" int printf(const char *, ...);
unsigned trail;
struct guard {{ unsigned n; ~guard() {{ trail = trail * 31 + n; }} }};
struct {{ {specifier("code", "llvm::metadata::range(0, 100)")}unsigned level; }} cell;
unsigned half(unsigned n) {{ return n / 2; }}
unsigned flip(unsigned n) {{ return 99 - n; }}
unsigned risky(unsigned n) {{ if (n % 7 == 0) throw n; return n; }}""")
COUNT = 25
for n in range(COUNT):
    function = specifier("function", "llvm::function::attribute::cold", "llvm::function::attribute::noinline", "llvm::result::attribute::range(0, 100)")
    pointers = [specifier("pointer", "umlaut::pointee::restrict", "llvm::pointee::metadata::range(0, 100)") for _ in range(2)]
    print(f"{function}unsigned f{n}({pointers[0]}const unsigned *in, unsigned *given, unsigned (*op)(unsigned), unsigned s) {{")
    print(f"  {pointers[1]}unsigned *out = given;", *(statement(0, False) for _ in range(4)), "done: return s;", sep="\n  ")
    print("}")
print(f"""int main() {{
  unsigned in[16], out[16] = {{}};
  decltype(&f0) all[] = {{{", ".join(f"f{n}" for n in range(COUNT))}}};
  for (unsigned s = 0; s < 100; ++s) for (auto f : all) {{
    for (unsigned i = 0; i < 16; ++i) in[i] = (s * 7 + i * 13) % 100;
    cell.level = s;
    try {{ printf("%u ", f(in, out, s % 2 ? half : flip, s)); }} catch (unsigned thrown) {{ printf("thrown %u ", thrown); }}
    printf("%u %u\\n", out[s % 16], trail);
  }}
}}""")
