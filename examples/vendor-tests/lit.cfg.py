# Lets LLVM's lit run this folder. `umlaut test` needs no such file, and ignores it.
import os

import lit.formats

config.name = "acme"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
# This `%ir` is for C++. For a folder of C tests, start it with `umlaut-cc` and no `-std`.
config.substitutions.append(
    ("%ir", "umlaut-cxx -std=c++20 -O2 -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -")
)
# Where umlaut unpacks its headers.
config.environment.update({name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME") if name in os.environ})
