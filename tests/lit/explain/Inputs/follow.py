"""Writes the directives of `umlaut advise --json` into their files, and prints how many loops that is to vectorise."""
import json
import pathlib
import sys

findings = json.load(sys.stdin)["findings"]
places = {(one["file"], one["line"], one["column"], one["directive"]) for finding in findings for one in finding["directives"]}
for file, line, column, directive in sorted(places, reverse=True):
    lines = pathlib.Path(file).read_bytes().splitlines(keepends=True)
    lines[line - 1] = lines[line - 1][: column - 1] + f" {directive} ".encode() + lines[line - 1][column - 1 :]
    pathlib.Path(file).write_bytes(b"".join(lines))
print(sum(one["kind"] == "vectorised" for finding in findings for one in finding["unlocks"]))
