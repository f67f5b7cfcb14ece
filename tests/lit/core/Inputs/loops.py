"""Prints for each function the `tag` of each back edge that may have one, or `-`."""
import re
import sys

text = sys.stdin.read()
nodes = dict(re.findall(r"^(!\d+) = (.*)$", text, re.M))
for name, body in re.findall(r"^define [^@]*@([\w.]+)\((.*?)^}", text, re.M | re.S):
    ids = re.findall(r"!llvm\.loop (!\d+)", body)
    properties = [" ".join(nodes[one] for one in re.findall(r"!\d+", nodes[id])) for id in ids]
    if ids:
        print(f"{name}:", *((re.findall(r'"tag", i32 (\d+)', one) or ["-"])[0] for one in properties))
