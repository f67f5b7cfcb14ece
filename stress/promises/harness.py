"""Puts many programs in one translation unit, builds that in each way, and compares what the programs print."""

import concurrent.futures
import dataclasses
import functools
import pathlib
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable

from . import abi, aliasing, arithmetic, facts, hidden, reach, views
from .program import PRELUDE, Program

FAMILIES: dict[str, Callable[[random.Random], Program]] = {
    "arithmetic": arithmetic.statements,
    "openmp": arithmetic.openmp,
    "floats": facts.floats,
    "pointers": facts.pointers,
    "scopes": facts.scopes,
    "linkage": facts.linkage,
    "restricted-locals": aliasing.restricted_locals,
    "restricted-fields": aliasing.restricted_fields,
    "restricted-rows": aliasing.restricted_rows,
    "ended-fields": aliasing.ended_fields,
    "hidden-accesses": hidden.accesses,
    "parallel-loops": hidden.parallel_loops,
    "memory-effects": abi.memory_effects,
    "classes": abi.classes,
    "parameters": abi.parameters,
    "views": views.views,
    "spans": views.spans,
    "inline-code": reach.inline_code,
    "removals": reach.removals,
}
WEIGHTS = {"arithmetic": 4, "restricted-locals": 4, "restricted-fields": 3, "views": 5}
PROGRAMS_PER_UNIT = 50
FLAGS = ["-std=c++20", "-w", "-fopenmp-simd"]
BUILDS = [["-O0"], ["-O2"], ["-O1", "--umlaut-check"]]
SECONDS = 600


@dataclasses.dataclass(frozen=True)
class Numbered:
    number: int
    family: str
    program: Program


@dataclasses.dataclass(frozen=True)
class Difference:
    seed: int
    number: int
    family: str
    build: str
    expected: str
    got: str

    def __str__(self) -> str:
        return f"--seed {self.seed} --show {self.number} ({self.family}, {self.build}): {self.got}, not {self.expected}"


def generate(seed: int, number: int) -> Numbered:
    """The same program for the same seed and number, however many others there are."""
    rng = random.Random(f"{seed}/{number}")
    [family] = rng.choices(list(FAMILIES), [WEIGHTS.get(name, 1) for name in FAMILIES])
    return Numbered(number, family, FAMILIES[family](rng))


def unit(programs: list[Numbered]) -> str:
    parts = [f"namespace p{one.number} {{ // {one.family}\n{one.program.source()}}}" for one in programs]
    calls = "".join(f"  isolated({one.number}, p{one.number}::run);\n" for one in programs)
    return PRELUDE + "\n".join(parts) + f"\nint main() {{\n{calls}}}\n"


# What the programs use and not every release has.
NEWER = ["llvm::instruction::flag::samesign", "llvm::result::attribute::range",
         *(f"llvm::parameter::attribute::{name}" for name in ["range", "initializes", "captures", "dead_on_return"])]


@functools.cache
def lacking(umlaut: str) -> list[str]:
    """The directives that the clang on PATH is too old for."""
    command = [pathlib.Path(umlaut).with_name("umlaut"), "list"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [path for path in NEWER if not re.search(rf"^{path}\b", listed, re.M)]


def without(text: str, paths: list[str]) -> str:
    """The source with these directives left out."""
    arguments = r"(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?"
    return re.sub(rf"\b(?:{'|'.join(paths)})\b{arguments}", "", text) if paths else text


def outputs(command: list[str], programs: list[Numbered], left_out: list[str]) -> dict[int, str]:
    """What each program prints, or why it does not. A unit that does not compile is halved."""
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "unit.cpp").write_text(without(unit(programs), left_out))
        built = subprocess.run([*command, *FLAGS, "unit.cpp", "-o", "unit"], cwd=folder, capture_output=True, text=True,
                               errors="replace", timeout=SECONDS)
        if built.returncode == 0:
            ran = subprocess.run(["./unit"], cwd=folder, capture_output=True, text=True, errors="replace",
                                 timeout=SECONDS, check=True)
            lines = (line.split(" ", 1) for line in ran.stdout.splitlines())
            return {int(number): text for number, text in lines}
    if len(programs) == 1:
        errors = [line for line in built.stderr.splitlines() if "error" in line]
        return {programs[0].number: f"does not compile: {errors[0] if errors else built.stderr[:200]}"}
    half = len(programs) // 2
    return outputs(command, programs[:half], left_out) | outputs(command, programs[half:], left_out)


def compare(seed: int, numbers: range, clang: str, umlaut: str) -> list[Difference]:
    programs = [generate(seed, number) for number in numbers]
    expected = outputs([clang, "-O0"], programs, [])
    differences = [Difference(seed, one.number, one.family, "plain clang", "a number", expected.get(one.number, "nothing"))
                   for one in programs if not expected.get(one.number, "").isdigit()]
    for build in BUILDS:
        got = outputs([umlaut, *build], programs, lacking(umlaut))
        for one in programs:
            pair = expected.get(one.number, "nothing"), got.get(one.number, "nothing")
            if pair[0] != pair[1]:
                differences.append(Difference(seed, one.number, one.family, " ".join(build), *pair))
    return differences


def run(seed: int, count: int, jobs: int, binaries: pathlib.Path | None = None) -> list[Difference]:
    """Tries programs 0 to `count` - 1 of a seed."""
    clang = shutil.which("clang++") or shutil.which("clang++-22")
    umlaut = shutil.which("umlaut-cxx", path=binaries.resolve() if binaries else None)
    if not clang or not umlaut:
        raise SystemExit(f"cannot find {'umlaut-cxx' if clang else 'clang++'}")
    units = [range(first, min(first + PROGRAMS_PER_UNIT, count)) for first in range(0, count, PROGRAMS_PER_UNIT)]
    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        results = pool.map(lambda numbers: compare(seed, numbers, clang, umlaut), units)
        return [difference for result in results for difference in result]
