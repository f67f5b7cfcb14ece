#!/usr/bin/env python3
"""Generates kernels, runs each on the CPU and on PoCL, and compares the results.

    stress/kernels.py SEED COUNT [--keep FOLDER]

A kernel is one of: integer arithmetic, exact floating-point arithmetic, functions of <cmath>, atomics of each width,
structs passed by value, and shared memory with barriers. None has undefined behaviour, and no result depends on the
order of the work-items. Nothing here can run a GPU's code, so for those the kernels must build, and AMDGCN's arguments
must lie where the host's types put them.

It takes `umlaut` from PATH, or else from target/debug, and PoCL from where `./dev setup` installs it.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parent.parent
GROUPS, GROUP_SIZE = 2, 16
ITEMS = GROUPS * GROUP_SIZE
RESULTS = 4  # for each work-item
NESTING = 2  # of the structs in a parameter
KERNELS_IN_A_FILE = 12
LEVELS = ["-O2", "-O0", "-O3", "-O1"]

INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]
REALS = {"float": 2.0**-23, "double": 2.0**-52}
# OpenCL allows its loosest functions 16 ulp, and the C library has an error of its own.
ULPS = 20

PRELUDE = """\
#include <cmath>
#include <tuple>
#include <umlaut/device.hpp>

using u8 = unsigned char; using u16 = unsigned short; using u32 = unsigned; using u64 = unsigned long long;
using i8 = signed char; using i16 = short; using i32 = int; using i64 = long long;

// NaNs may differ in their bits.
inline u64 bits(double x) { return x != x ? 1 : __builtin_bit_cast(u64, x); }
template <class T> T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> T rest(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }
template <class T> T checked_add(T a, T b) { T c; return __builtin_add_overflow(a, b, &c) ? ~c : c; }
template <class T> T checked_sub(T a, T b) { T c; return __builtin_sub_overflow(a, b, &c) ? ~c : c; }
template <class T> T checked_mul(T a, T b) { T c; return __builtin_mul_overflow(a, b, &c) ? ~c : c; }
template <class T> T fraction(T x) { int n; T part = std::frexp(x, &n); return std::isfinite(x) ? part + n : x; }
template <class T> T parts(T x) { T whole, part = std::modf(x, &whole); return part - whole; }
template <class T> T bounded(T x) { return std::fabs(x) < T(1e9) ? x : T(0.5); }
template <class T> T swap_in_sum(T *p, T v) {
  for (T seen = 0, was;; seen = was)
    if ((was = umlaut::atomic_compare_exchange(p, seen, T(u64(seen) + u64(v)))) == seen) return was;
}
"""

HOST = """\
#define ON_OPENCL
#include <dlfcn.h>
#include <runner.hpp>
namespace cpu {
#include <on_cpu.hpp>
}

template <class On, class... Arguments>
void run(On &on, const char *place, const char *name, const Arguments &...arguments) {
  std::vector<u64> in(INPUTS, std::end(INPUTS)), out(%(results)d), cells(9);
  std::vector<double> reals(REALS, std::end(REALS));
  on.run(name, {%(groups)d}, {%(size)d}, in, reals, out, cells, arguments...);
  std::printf("%%s %%s", place, name);
  for (auto &buffer : {out, cells})
    for (u64 word : buffer) std::printf(" %%llx", word);
  std::printf("\\nsizes %%s", name);
  (std::printf(" %%zu/%%zu", sizeof(Arguments), alignof(Arguments)), ...);
  std::printf("\\n");
  std::fflush(stdout);
}

int main(int, char **argv) {
  cpu::Device cpu(nullptr);
  Device pocl(argv[1]);
%(calls)s
}
"""


@dataclass
class Kernel:
    """The body sees `in`, `reals`, `cells` (9 words of zeros), its index `i`, and `out`, its own results."""

    body: list[str]
    types: list[str] = field(default_factory=list)
    # Each further parameter's type, and the host's statements that give `pN` its value.
    parameters: list[str] = field(default_factory=list)
    setup: list[str] = field(default_factory=list)
    # If it is not None, the results are numbers of this type, and may differ by a few ulp.
    approximate: str | None = None


def width(integer: str) -> int:
    return int(integer[1:])


def integer_input(random: Random) -> str:
    return f"in[(i + {random.randrange(ITEMS)}) % {ITEMS}]"


def integer_expression(random: Random, ty: str, depth: int) -> str:
    if depth == 0:
        constant = f"{random.choice([0, 1, 7, 255, 2**31, 2**64 - 1, random.getrandbits(64)])}ull"
        return f"{ty}({constant if random.random() < 0.2 else integer_input(random)})"
    a, b, c = (integer_expression(random, ty, random.randrange(depth)) for _ in range(3))
    other = integer_expression(random, random.choice(INTEGERS), depth - 1)
    bits, unsigned = width(ty), f"u{width(ty)}"
    shape = random.choice([
        f"u64({a}) {random.choice('+-*&|^')} u64({b})",
        f"u64({a}) {random.choice('+-*')} u64({other})",
        f"u64({a}) << (u32({b}) % {bits})",
        f"{a} >> (u32({b}) % {bits})",
        f"{a} {random.choice(['<', '<=', '==', '>'])} {b} ? {c} : {a}",
        f"{random.choice(['quotient', 'rest', 'checked_add', 'checked_sub', 'checked_mul'])}({a}, {b})",
        f"__builtin_elementwise_{random.choice(['min', 'max', 'add_sat', 'sub_sat'])}({a}, {b})",
        f"__builtin_rotate{random.choice(['left', 'right'])}{bits}({a}, {b})",
        f"__builtin_{random.choice(['clzg', 'ctzg'])}({unsigned}({a}), {bits})",
        f"__builtin_popcountg({unsigned}({a}))",
        f"__builtin_bitreverse{bits}({a})",
        f"__builtin_bswap{max(bits, 16)}({a})",
        f"({a} > {b}) - ({a} < {b})",
        f"{a} < 0 ? -u64({a}) : u64({a})",
    ])
    return f"{ty}({shape})"


def integers(random: Random, _name: str) -> Kernel:
    body = []
    for index in range(RESULTS):
        ty = random.choice(INTEGERS)
        body.append(f"out[{index}] = {integer_expression(random, ty, 3)};")
    step = integer_expression(random, "u32", 1)
    body.append(f"for (u32 n = 0; n < in[i] % 9; ++n) out[0] = out[0] * 3 + n + {step};")
    return Kernel(body)


def real_input(random: Random, ty: str) -> str:
    return f"{ty}(reals[(i + {random.randrange(ITEMS)}) % {ITEMS}])"


def real_expression(random: Random, ty: str, depth: int) -> str:
    """Only operations that IEEE 754 or C define exactly."""
    if depth == 0:
        return real_input(random, ty)
    a, b, c = (real_expression(random, ty, random.randrange(depth)) for _ in range(3))
    rounding = random.choice(["floor", "ceil", "trunc", "rint", "round", "nearbyint", "fabs", "sqrt", "logb"])
    shape = random.choice([
        f"{a} {random.choice('+-*/')} {b}",
        f"std::{rounding}({a})",
        f"std::{random.choice(['fmod', 'fmod', 'fdim', 'remainder', 'nextafter'])}({a}, {b})",
        # Adding zero hides which of two zeros they chose.
        f"std::{random.choice(['fmin', 'fmax'])}({a}, {b}) + 0",
        f"__builtin_elementwise_{random.choice(['minimum', 'maximum', 'minimumnum', 'maximumnum'])}({a}, {b})",
        f"std::fma({a}, {b}, {c})",
        f"std::copysign({a}, bounded({b}))",
        f"std::{random.choice(['ldexp', 'scalbn'])}({a}, int({integer_input(random)} % 400) - 200)",
        f"{random.choice(['fraction', 'parts'])}({a})",
        f"std::{random.choice(['lround', 'llrint'])}(bounded({a}))",
        f"{random.choice(['i32', 'i64'])}(bounded({a}))",
        f"{random.choice(INTEGERS)}({integer_input(random)})",
        f"std::{random.choice(['isnan', 'isinf', 'isfinite', 'isnormal'])}({a}) ? {b} : {c}",
        f"{a} {random.choice(['<', '>=', '==', '!='])} {b} ? {c} : {b}",
        real_expression(random, random.choice(list(REALS)), depth - 1),
    ])
    return f"{ty}({shape})"


def exact_reals(random: Random, _name: str) -> Kernel:
    results = (real_expression(random, random.choice(list(REALS)), 2) for _ in range(RESULTS))
    return Kernel([f"out[{index}] = bits({result});" for index, result in enumerate(results)])


def library_functions(random: Random, _name: str) -> Kernel:
    unary = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan"
    unary += " sinh cosh tanh asinh acosh atanh cbrt erf erfc"
    ty, body = random.choice(list(REALS)), []
    for index in range(RESULTS):
        if random.random() < 0.2:
            call = f"{random.choice(['pow', 'atan2', 'hypot'])}({real_input(random, ty)}, {real_input(random, ty)})"
        else:
            call = f"{random.choice(unary.split())}({real_input(random, ty)})"
        body.append(f"out[{index}] = bits(std::{call});")
    return Kernel(body, approximate=ty)


def atomics(random: Random, _name: str) -> Kernel:
    """Each cell gets one operation whose order does not matter, while its neighbours get others."""
    ty = random.choice([*INTEGERS, "u8", "i16", *REALS])
    count, is_shared = random.choice([1, 3, 5, 7]), random.random() < 0.5
    if is_shared:
        body = [
            f"[[umlaut::shared]] {ty} own[{count}];",
            f"if (umlaut::local_id(0) < {count}) own[umlaut::local_id(0)] = 5;",
            "umlaut::barrier();",
        ]
    else:
        body = [f"auto own = reinterpret_cast<{ty} *>(cells) + {random.randrange(2)};"]
    for index in range(count):
        cell = f"&own[{index}]"
        # Sums of small whole numbers are exact in any order.
        value = f"{ty}({integer_input(random)}{' % 1000' if ty in REALS else ''})"
        names = ["add", "sub", "min", "max"] + ([] if ty in REALS else ["and", "or", "xor"])
        shapes = [f"umlaut::atomic_{name}({cell}, {value});" for name in names]
        shapes.append(f"umlaut::atomic_exchange({cell}, {ty}({random.randrange(100)}));")
        if ty not in REALS:
            shapes.append(f"swap_in_sum({cell}, {value});")
            shapes.append(f"__atomic_store_n({cell}, {ty}({random.randrange(100)}), __ATOMIC_RELEASE);")
            # The old values are the numbers up to the count of calls, in some order.
            shapes.append(f"umlaut::atomic_add(&cells[8], u8(umlaut::atomic_add({cell}, 1)));")
            shapes.append(f"if (i == 3) out[1] += __atomic_fetch_nand({cell}, {value}, __ATOMIC_SEQ_CST);")
        body.append(random.choice(shapes))
    if is_shared:
        own = f"own[i % {count}]"
        read = f"bits({own})" if ty in REALS else f"__atomic_load_n(&{own}, __ATOMIC_ACQUIRE)"
        body += ["umlaut::barrier();", f"out[0] = {read};"]
    return Kernel(body)


def by_value_type(random: Random, kernel: Kernel, prefix: str, depth: int) -> tuple[str, list[str]]:
    """A type, and the expressions for the numbers in an object `@` of it."""
    scalar = random.choice([*INTEGERS, "u8", "u8", "i16", "bool", *REALS])
    shape = random.choice(["scalar", "struct", "struct", "struct", "empty", "union", "tuple"]) if depth else "scalar"
    if shape == "scalar":
        return scalar, ["@"]
    if shape == "tuple":
        elements = random.choices([*INTEGERS, *REALS], k=random.randint(1, 3))
        return f"std::tuple<{', '.join(elements)}>", [f"std::get<{index}>(@)" for index in range(len(elements))]
    members, numbers, has_class = [], [], False
    if shape == "union":
        count = random.randint(1, 5)
        members = [f"{scalar} all[{count}];", "u8 first;"]
        numbers = [f"@.all[{index}]" for index in range(count)]
    for index in range(random.randint(1, 4) if shape == "struct" else 0):
        if random.random() < 0.15:
            members.append(f"{random.choice(['u32', 'u64'])} m{index} : {random.randint(1, 20)};")
            numbers.append(f"@.m{index}")
            continue
        ty, inner = by_value_type(random, kernel, prefix, random.randrange(depth))
        has_class |= inner != ["@"]
        count = random.choice([0, 0, 0, 3, 3, 19 if inner == ["@"] else 2])
        members.append(f"{ty} m{index}{f'[{count}]' if count else ''};")
        for subscript in [f"[{count - 1}]", "[0]"] if count else [""]:
            numbers += [number.replace("@", f"@.m{index}{subscript}") for number in inner]
    name = f"{prefix}_{len(kernel.types)}"
    # A packed struct is kept out of classes that are passed by address: docs/targets.md has that limit.
    can_pack = depth == NESTING and not has_class
    attribute = random.choice(["", "", "", "alignas(16)", "[[gnu::packed]]" if can_pack else ""])
    if shape == "struct" and "packed" not in attribute and random.random() < 0.15:
        # The C++ ABI passes it by address.
        members.append(f"~{name}() {{}}")
    kernel.types.append(f"{'union' if shape == 'union' else 'struct'} {attribute} {name} {{ {' '.join(members)} }};")
    return name, numbers


def arguments(random: Random, name: str) -> Kernel:
    kernel = Kernel([])
    for index in range(random.randint(2, 5)):
        ty, numbers = by_value_type(random, kernel, name, NESTING)
        kernel.parameters.append(ty)
        for number in (number.replace("@", f"p{index}") for number in numbers):
            kernel.setup.append(f"{number} = {random.randrange(120)};")
            kernel.body.append(f"out[{index % RESULTS}] = out[{index % RESULTS}] * 131 + u64({number});")
            if random.random() < 0.2:
                # Each work-item has a copy of its own.
                kernel.body.append(f"{number} = i; out[0] += u64({number});")
    return kernel


def shared_memory(random: Random, _name: str) -> Kernel:
    ty = random.choice(INTEGERS)
    body = [
        f"[[umlaut::shared]] {random.choice(['', 'static '])}{ty} tile[{GROUP_SIZE}];",
        "u32 me = umlaut::local_id(0);",
        f"tile[me] = {integer_expression(random, ty, 1)};",
        "umlaut::barrier();",
    ]
    for index in range(RESULTS):
        other = f"tile[(me * {random.randrange(1, 16, 2)} + {random.randrange(16)}) % {GROUP_SIZE}]"
        swap = f"{ty} got = {other}; umlaut::barrier(); tile[me] = u64(got) * 3 + me; umlaut::barrier();"
        body.append(random.choice([
            f"{{ {swap} }}",
            f"for (u32 n = 0; n < in[umlaut::group_id(0)] % 4; ++n) {{ {swap} }}",
            f"if (umlaut::group_id(0) == {random.randrange(GROUPS)}) {{ {swap} }}",
            f"for (u32 n = {GROUP_SIZE // 2}; n > 0; n /= 2) "
            "{ if (me < n) tile[me] = u64(tile[me]) + tile[me + n]; umlaut::barrier(); }",
        ]))
        body.append(f"out[{index}] = {other}; umlaut::barrier();")
    return Kernel(body)


KINDS: list[Callable[[Random, str], Kernel]] = [
    integers, exact_reals, library_functions, atomics, arguments, shared_memory,
]


def source(random: Random, kernels: dict[str, Kernel]) -> str:
    """The kernels, and under `#ifdef HOST` a program that runs each of them in both places."""
    special = [0, 1, 2**7, 2**15, 2**31, 2**63, 2**63 - 1, 2**64 - 1]
    inputs = special + [random.getrandbits(random.choice([4, 8, 32, 64, 64])) for _ in range(ITEMS - len(special))]
    reals = ["0.0", "-0.0", "1", "-1", "0.5", "2.5", "0.1", "1e17", "1e-40", "INFINITY", "-INFINITY", "NAN"]
    while len(reals) < ITEMS:
        reals.append(math.ldexp(random.uniform(-1, 1), random.choice([0, 0, 2, 5, 20, -20, 90])).hex())
    random.shuffle(inputs)
    random.shuffle(reals)
    types, code, calls = [], [], []
    for name, kernel in kernels.items():
        types += kernel.types
        parameters = "".join(f", {ty} p{index}" for index, ty in enumerate(kernel.parameters))
        buffers = "u64 *in, double *reals, u64 *out, u64 *cells"
        code.append(f'extern "C" [[umlaut::kernel]] void {name}({buffers}{parameters}) {{')
        code.append(f"  u32 i = umlaut::global_id(0);\n  out += i * {RESULTS};")
        code += [f"  {line}" for line in kernel.body] + ["}"]
        setup = [f"{ty} p{index}{{}};" for index, ty in enumerate(kernel.parameters)] + kernel.setup
        passed = "".join(f", p{index}" for index in range(len(kernel.parameters)))
        runs = [f'run({place}, "{place}", "{name}"{passed});' for place in ("cpu", "pocl")]
        calls.append(f"  {{ {' '.join(setup + runs)} }}")
    host = HOST % {"results": ITEMS * RESULTS, "groups": GROUPS, "size": GROUP_SIZE, "calls": "\n".join(calls)}
    return "\n".join([
        PRELUDE, *types, "#ifndef HOST", *code, "#else",
        f"static u64 INPUTS[] = {{{', '.join(f'{number}ull' for number in inputs)}}};",
        f"static double REALS[] = {{{', '.join(reals)}}};",
        host, "#endif\n",
    ])


class Failure(Exception):
    """A tool failed."""


def environment(folder: Path) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    tools = Path(os.environ.get("UMLAUT_DEV_TOOLS", cache / "umlaut-dev"))
    pocl = Path(os.environ.get("UMLAUT_POCL", tools / "pocl"))
    fallbacks = [ROOT / "target/debug", Path("/usr/lib/llvm-22/bin"), tools / "ptxas/nvidia/cuda_nvcc/bin"]
    return {
        **os.environ,
        "PATH": os.pathsep.join([os.environ["PATH"], *map(str, fallbacks)]),
        "OCL_ICD_VENDORS": str(pocl / "etc/OpenCL/vendors"),
        # With its default method, PoCL 7.1 repeats a load after a barrier where it should keep the value.
        "POCL_WORK_GROUP_METHOD": "cbs",
        "POCL_CACHE_DIR": str(folder / "pocl-cache"),
    }


def call(folder: Path, *command: str) -> str:
    try:
        done = subprocess.run(command, cwd=folder, env=environment(folder), capture_output=True, text=True, timeout=600)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode != 0:
        raise Failure(f"`{' '.join(command)}` failed with {done.returncode}:\n{done.stderr[:2000]}")
    return done.stdout


def is_close(one: int, other: int, ty: str) -> bool:
    """Whether two results of `bits` are the same number but for a few ulp."""
    a, b = (memoryview(word.to_bytes(8, sys.byteorder)).cast("d")[0] for word in (one, other))
    if 1 in (one, other) or not (math.isfinite(a) and math.isfinite(b)):
        return one == other
    smallest_normal = 2.0 ** (-126 if ty == "float" else -1022)
    return bool(abs(a - b) <= ULPS * REALS[ty] * max(abs(a), smallest_normal))


def difference(kernel: Kernel, on_cpu: Sequence[str], on_pocl: Sequence[str]) -> str | None:
    for index, (one, other) in enumerate(zip(on_cpu, on_pocl, strict=True)):
        if one != other and not (kernel.approximate and is_close(int(one, 16), int(other, 16), kernel.approximate)):
            item, result = divmod(index, RESULTS)
            place = f"out[{result}] of work-item {item}" if item < ITEMS else f"cells[{index - ITEMS * RESULTS}]"
            return f"{place} is 0x{one} on the CPU and 0x{other} on PoCL"
    return None


def misplaced_argument(assembly: str, name: str, sizes: Sequence[str]) -> str | None:
    """Compares AMDGCN's metadata with the host's `size/alignment` of each parameter after the four pointers."""
    wanted, end = [], 4 * 8
    for size, alignment in (map(int, pair.split("/")) for pair in sizes):
        offset = -(-end // alignment) * alignment
        wanted.append((offset, size))
        end = offset + size
    metadata = assembly.split(f".name:           {name}\n")[0].rsplit(".args:", 1)[1]
    listed = re.findall(r"\.offset: +(\d+)\n +\.size: +(\d+)\n +\.value_kind: +by_value", metadata)
    found = [(int(offset), int(size)) for offset, size in listed]
    return None if found == wanted else f"AMDGCN's arguments have the offsets and sizes {found}, not {wanted}"


def check_file(folder: Path, kernels: dict[str, Kernel], level: str) -> list[str]:
    """Builds and runs `kernels.cpp` in the folder, and describes what differs."""

    def build(target: str, output: str, optimisation: str) -> None:
        flags = [optimisation, "-std=c++17", "-ffp-contract=off", "-w"]
        call(folder, "umlaut", "build", "kernels.cpp", "--target", target, "-o", output, "--", *flags)

    build("cpu", "cpu.o", "-O0")
    build("spirv", "kernels.spv", level)
    build("amdgcn", "amdgcn.s", level)
    build("nvptx", "kernels.ptx", level)
    if shutil.which("ptxas", path=environment(folder)["PATH"]):
        call(folder, "ptxas", "-c", "-O0", "-arch=sm_75", "kernels.ptx", "-o", "kernels.cubin")
    call(folder, "spirv-val", "kernels.spv")
    runner = str(ROOT / "examples/kernels")
    libraries = ["-rdynamic", "-lOpenCL"]
    call(folder, "umlaut-cxx", "-DHOST", "-w", "-I", runner, "kernels.cpp", "cpu.o", *libraries, "-o", "host")
    lines = (line.split() for line in call(folder, "./host", "kernels.spv").splitlines())
    printed = {(place, name): words for place, name, *words in lines}
    assembly = (folder / "amdgcn.s").read_text()
    faults = []
    for name, kernel in kernels.items():
        fault = difference(kernel, printed["cpu", name], printed["pocl", name])
        fault = fault or misplaced_argument(assembly, name, printed["sizes", name])
        if fault:
            faults.append(f"{name}: {fault}")
    return faults


def run(seed: int, count: int, keep: Path | None = None) -> list[str]:
    """Checks `count` kernels, and describes each failure. The source of a file that fails is copied to `keep`."""
    failures = []
    for number, first in enumerate(range(0, count, KERNELS_IN_A_FILE)):
        random = Random(f"{seed}/{number}")
        kernels = {}
        for index in range(first, min(first + KERNELS_IN_A_FILE, count)):
            kind = KINDS[index % len(KINDS)]
            name = f"{kind.__name__}_{index}"
            kernels[name] = kind(random, name)
        level = LEVELS[number % len(LEVELS)]
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "kernels.cpp")
            file.write_text(source(random, kernels))
            try:
                faults = check_file(file.parent, kernels, level)
            except Failure as failure:
                faults = [str(failure)]
            failures += [f"seed {seed}, file {number}, {level}: {fault}" for fault in faults]
            if faults and keep:
                keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, keep / f"kernels-{seed}-{number}.cpp")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares generated kernels on the CPU and on PoCL.")
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int, help="how many kernels")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to copy the sources that fail")
    options = parser.parse_args()
    failures = run(options.seed, options.count, options.keep)
    print(*failures, f"{options.count} kernels, {len(failures)} failures", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
