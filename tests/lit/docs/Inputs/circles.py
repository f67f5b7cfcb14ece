"""Fails if the files of a folder import each other in a circle. A subfolder counts as one file of its parent.

A name that `mod.rs` passes on counts as an import of the file that it is from. What `mod.rs` defines itself is for all.
"""
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])


def code(file):
    return re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])


def paths(text):
    """Each path from `crate` or `super`, with the lists in braces multiplied out."""
    for found in re.finditer(r"\b(?:crate|super)::(?:\w+::)*(?:\w+|\{[^;]*\}(?=;))", text):
        yield from (path.split("::") for path in flatten(found[0]))


def flatten(tree):
    tree = re.sub(r"\s+as\s+\w+|\s", "", tree)
    while inner := re.search(r"([\w:]+)::\{([^{}]*)\}", tree):
        tree = tree.replace(inner[0], ",".join(f"{inner[1]}::{item}" for item in inner[2].split(",") if item))
    return tree.split(",")


def absolute(file, path):
    module = list(file.relative_to(ROOT).with_suffix("").parts)
    module = module[:-1] if module[-1] == "mod" else module
    while path[0] == "super":
        module, path = module[:-1], path[1:]
    return path[1:] if path[0] == "crate" else module + path


faults = []
for parent in sorted(ROOT.rglob("mod.rs")):
    folder, here = parent.parent, list(parent.parent.relative_to(ROOT).parts)
    members = {entry.stem: entry for entry in folder.iterdir() if entry.stem not in ("mod", "tests")}
    origins = {name: name for name in members}
    for tree in re.findall(r"^(?:pub\S* )?use (\w+::[^;]*);", code(parent), re.M):
        origins |= {path.split("::")[-1]: path.split("::")[0] for path in flatten(tree) if path.split("::")[0] in members}
    imports = {name: set() for name in members}
    for name, member in members.items():
        for file in member.rglob("*.rs") if member.is_dir() else [member]:
            for path in (absolute(file, path) for path in paths(code(file))):
                if path[:len(here)] == here and path[len(here):] and origins.get(path[len(here)], name) != name:
                    imports[name].add(origins[path[len(here)]])
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        faults.append(f"{folder.relative_to(ROOT)}: {' imports '.join(reversed(error.args[1]))}")
sys.exit("\n".join(faults) or None)
