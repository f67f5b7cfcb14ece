"""The code that is stressed. Debian's packages install it, and the programs in `drivers` instantiate and run it."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import tools

DRIVERS = Path(__file__).resolve().parent / "drivers"
ZLIB = Path("/usr/share/doc/zlib1g-dev/examples")
GOOGLETEST = "/usr/src/googletest/googletest"


@dataclass(frozen=True)
class Corpus:
    """One translation unit, which is also a program."""

    name: str
    source: Path | int  # A number stands for that one of csmith's programs.
    headers: str  # A pattern for the paths of the headers that get directives. The main file always does.
    level: str  # At -O2 clang emits lifetime calls and `available_externally` bodies, which -O0 lacks.
    flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    @property
    def cxx(self) -> bool:
        return isinstance(self.source, Path) and self.source.suffix == ".cpp"


NONE = "^$"
CXX17 = ("-std=c++17",)
CXX20 = ("-std=c++20",)
CSMITH = ("-I/usr/include/csmith",)

# The slowest come first, so that the cores finish together. Two corpora seldom mark the same header.
CORPORA = [
    Corpus("libstdc++", DRIVERS / "libstdcxx.cpp", r"/c\+\+/", "-O0", CXX20),
    Corpus("eigen", DRIVERS / "eigen.cpp", "/eigen3/", "-O0", (*CXX17, "-I/usr/include/eigen3")),
    Corpus("range-v3", DRIVERS / "range_v3.cpp", "/include/(range|meta|concepts)/", "-O2", CXX20),
    Corpus("boost", DRIVERS / "boost.cpp", "/boost/", "-O0", CXX17),
    Corpus("googletest", DRIVERS / "googletest.cpp", "/googletest/", "-O2",
           (*CXX17, f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include")),
    Corpus("json", DRIVERS / "json.cpp", "/nlohmann/", "-O0", CXX17),
    Corpus("fmt", DRIVERS / "fmt.cpp", "/fmt/", "-O2", CXX20),
    Corpus("stb", DRIVERS / "stb.c", "/stb/", "-O0", libraries=("-lm",)),
    Corpus("containers", DRIVERS / "containers.cpp", r"/bits/(stl_(vector|tree|map|heap)\.h|vector\.tcc)", "-O2",
           CXX17),
    Corpus("zlib-enough", ZLIB / "enough.c", NONE, "-O2", arguments=("40", "6", "11")),
    Corpus("zlib-gun", ZLIB / "gun.c", r"/zlib\.h", "-O0", libraries=("-lz",)),
    Corpus("zlib-example", ZLIB / "example.c", r"/std(io|lib)\.h", "-O2", libraries=("-lz",)),
    Corpus("csmith-1", 1, "/csmith/", "-O0", CSMITH),
    *(Corpus(f"csmith-{n}", n, NONE, "-O0" if n % 2 else "-O2", CSMITH) for n in range(2, 9)),
]

# Some of csmith's programs run for hours. These seeds give large ones that end at once.
CSMITH_SEEDS = [3, 1, 2, 4, 6, 7, 8, 9]


@dataclass(frozen=True)
class Source:
    """A corpus after preprocessing, without line markers, so that a position in it is one offset."""

    text: str
    wanted: bytes  # For each character, whether its file gets directives.


def preprocess(corpus: Corpus, folder: Path) -> Source:
    main = corpus.source
    if isinstance(main, int):
        seed = CSMITH_SEEDS[main - 1]
        main = folder / "csmith.c"
        main.write_text(tools.output(["csmith", "--seed", str(seed)], folder))

    lines = []
    wanted = bytearray()
    in_wanted_file = False
    for line in tools.output([*tools.clang(corpus.cxx), "-E", *corpus.flags, str(main)], folder).split("\n"):
        if marker := re.match(r'# \d+ "(.*)"', line):
            in_wanted_file = marker[1] == str(main) or bool(re.search(corpus.headers, marker[1]))
        elif line.strip():
            lines.append(line + "\n")
            wanted += bytes([in_wanted_file]) * len(lines[-1])
    return Source("".join(lines), bytes(wanted))
