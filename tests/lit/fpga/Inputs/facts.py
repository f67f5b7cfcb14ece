#!/usr/bin/env python3
"""Prints the FPGA facts of the IR on the standard input, free of numbering, to compare two compilers by."""
import re
import sys

# What the compilers attach for ends of their own.
IGNORED = {"work_group_num_dim", "kernel_arg_buffer_location", "sycl_kernel_omit_args"}

text = sys.stdin.read()
nodes = {found[0]: found[1:] for found in re.findall(r"^(!\d+) = (distinct )?!\{(.*)\}$", text, re.M)}
strings = dict(re.findall(r'^(@\S+) = .* c"(.*)\\00"', text, re.M))
groups: dict[str, str] = {}


def spell(name: str) -> str:
    """A node with its operands written out. Groups are numbered as they first appear in their function."""
    distinct, body = nodes[name]
    if distinct and not body:
        return groups.setdefault(name, f"G{len(groups) + 1}")
    return "{" + re.sub(r"!\d+", lambda inner: spell(inner[0]), body).replace('!"', '"') + "}"


def attachments(line: str) -> list[str]:
    found = re.findall(r"!([a-z][\w.]*) (!\d+)", line)
    return sorted(f"  !{kind} {spell(node)}" for kind, node in found if kind not in IGNORED)


def facts_of(line: str) -> list[str]:
    if found := re.search(r"!llvm\.index\.group (!\d+)", line):
        return [f"  subscript {spell(found[1])}"]
    if found := re.search(r"!llvm\.loop (!\d+)", line):
        properties = sorted(spell(one) for one in nodes[found[1]][1].split(", ")[1:] if one in nodes)
        return ["  loop " + " ".join(one for one in properties if "mustprogress" not in one)]
    if found := re.search(r"call .*@llvm\.(var\.|ptr\.|)annotation\.(\w+).*?(@\.[\w.]+)", line):
        return [f"  {found[1][:3] or found[2]} {strings[found[3]]}"]
    if found := re.search(r"!spirv\.Decorations (!\d+)", line):
        return [f"  decorations {spell(found[1])}"]
    if found := re.search(r"call .*(__spirv_\w+)I\w+ocl_pipe", line):
        return [f"  {found[1]}"]
    return []


listed = re.search(r"^@llvm\.global\.annotations = (.*)", text, re.M)
entries = re.findall(r"\{ ptr[^@{}]*@(\w+)[^@]*(@[\w.]+)", listed[1]) if listed else []
print(*sorted(f"global {name} {strings[string]}" for name, string in entries), sep="\n")
functions = re.findall(r"^(define [^@]*@([\w.]+).*?)\{\n(.*?)^\}", text, re.M | re.S)
for head, name, body in sorted(functions, key=lambda one: one[1]):
    groups.clear()
    restricted = [f"  noalias {head.count('noalias')}"] if "noalias" in head and "sret" not in head else []
    if facts := attachments(head) + restricted + [fact for line in body.splitlines() for fact in facts_of(line)]:
        print(f"{'kernel' if 'spir_kernel' in head else 'function'} {name}", *facts, sep="\n")
