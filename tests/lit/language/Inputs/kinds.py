"""Writes a use of each metadata directive that `umlaut list` prints."""
import re
import sys

VALUES = {"low": "0", "high": "4", "ulps": "2.5", "function": "target", "global": "&anchor", "component": "address", "level": "1", "class": "nan",
          "group": 'umlaut::distinct("g")', "has_pointers": "true", "callee": "0", "weight": "9, 1", "property": '{"llvm.loop.unroll.count", 2}'}
BODY = """(int (*f)(), int **p, int *q, float x, long n) {
  for (long i = 0; i < n; ++i) if (q[i]) *p = (int *)n; else q[i] = **p + f() + x * *(float *)q; }""".replace("\n", "")
print("int target(); int anchor;")
for index, line in enumerate(sys.stdin):
    path, parameters = re.match(r"([\w:]+)(?:\((.*?)\))?", line).groups()
    if not re.match(r"llvm::(function::|variable::)?metadata::", path):
        continue
    names = re.findall(r'(?:^|, )\[?("?)(\w+)', parameters or "")
    values = [VALUES.get(name, '"text"' if quoted else "1") for quoted, name in names if name not in ("more", "argument")]
    if path.endswith("prof"):
        values[0] = '"function_entry_count"' if "function" in path else '"branch_weights"'
    specifier = f"[[{path}({', '.join(values)})]]" if values else f"[[{path}]]"
    if path.endswith("absolute_symbol"):
        print(f"{specifier} extern int v{index}; int *f{index}() {{ return &v{index}; }}")
    elif "variable" in path:
        print(f'{specifier} [[gnu::section(".v{index}")]] int v{index};')
    else:
        print(f'{specifier} [[gnu::section(".f{index}")]] void f{index}{BODY}')
