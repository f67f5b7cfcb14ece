"""Copies IR from standard input to standard output, and fails unless it holds every tag of a source file."""
import pathlib
import re
import sys

ir = sys.stdin.read()
print(ir)
written = re.findall(r"\b(?:FUNCTION|PARAMETER|RESULT|VARIABLE|OBJECT|ACCESS|POINTEE|LOOP|MODULE)\((\w+)\)",
                     pathlib.Path(sys.argv[1]).read_text())
lost = set(written) - set(re.findall(r"tag\.(\w+)", ir))
sys.exit(f"lost: {sorted(lost)}" if lost or not written else 0)
