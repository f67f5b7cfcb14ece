"""Holds the adapter against llvm-sys, whose folder is in the output of `cargo metadata`."""
import json
import pathlib
import re
import sys

[crate] = [package for package in json.load(sys.stdin)["packages"] if package["name"] == "llvm-sys"]
source = "".join(file.read_text() for file in pathlib.Path(crate["manifest_path"]).with_name("src").rglob("*.rs"))
enums = set(re.findall(r"pub enum (\w+) \{\s*[^}\s]", source))
results = dict(re.findall(r"pub fn (LLVM\w+)\((?:[^()]|\([^()]*\))*\)(?: -> (?:\w+::)*(\w+))?", source))
forwarded, checked, own = (set(re.findall(r"\bLLVM\w+", pathlib.Path(sys.argv[1], f"{name}.rs").read_text()))
                           for name in ["exports", "enums", "initialise"])
assert len(results) > 1000, len(results)
assert not (missing := results.keys() - forwarded - checked - own), missing
assert not (unchecked := {name for name in forwarded if results.get(name) in enums}), unchecked
