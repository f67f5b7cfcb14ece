"""Compiles the examples on standard input, each in a namespace of its own."""
import pathlib
import re
import subprocess
import sys

FOR_OTHERS = r"convention::(?!ccc|fastcc|tailcc)|umlaut::sycl::|address_space|type::target|toc_data|sanitize_memtag|swiftasync"
# LLVM refuses these on a call; the last from release 23 on.
FOR_OTHERS += "|call::attribute::(jumptable|speculatable|hybrid_patchable|denormal_fp)"
lines = [line.strip() for line in sys.stdin if not re.search(FOR_OTHERS, line)]
assert len(lines) > 350
pathlib.Path("examples.cpp").write_text("".join(f"namespace n{index} {{ {line} }}\n" for index, line in enumerate(lines)))
flags = "--target=x86_64-linux-gnu -O1 -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm -ferror-limit=0 -Werror -Wno-umlaut-inert -Wno-umlaut-vendor"
sys.exit(subprocess.run(["umlaut-cxx", *flags.split(), "examples.cpp"]).returncode)
