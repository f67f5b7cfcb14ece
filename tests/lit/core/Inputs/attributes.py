"""Compiles every attribute of Attributes.td, in each position that the table allows."""
import re
import subprocess
import sys

TABLE = open(sys.argv[1]).read()
ARGUMENTS = {
    "align": "8", "alignstack": "8", "allockind": '"alloc"', "allocsize": "0", "captures": "none", "dereferenceable": "1",
    "dereferenceable_or_null": "1", "initializes": "(0, 4)", "memory": "read", "nofpclass": "nan", "range": "0, 4",
    "vscale_range": "1, 2", "denormal-fp-math": '"preserve-sign"', "denormal-fp-math-f32": '"preserve-sign"',
}
TYPES = {"nofpclass": "float", **dict.fromkeys(["range", "signext", "zeroext", "noext", "allocalign"], "int")}
REFUSED = {"byref", "byval", "elementtype", "immarg", "inalloca", "preallocated", "sret", "swifterror"}
cases = []
for kind, name, rest in re.findall(r'^def \w+\s*: (\w+)<"([^"]+)"(.*?)>;', TABLE, re.M | re.S):
    groups = {"FnAttr": "function", "ParamAttr": "parameter", "RetAttr": "result"}
    cases += [(name, group) for flag, group in groups.items() if flag in rest or (kind == "StrBoolAttr" and flag == "FnAttr")]
assert len(cases) >= 130, len(cases)


def source(index, name, group):
    arguments = f"({ARGUMENTS[name]})" if name in ARGUMENTS else ""
    specifier, ty = f"[[llvm::{group}::attribute::{name.replace('-', '_')}{arguments}]]", TYPES.get(name, "int *")
    if group == "function":
        return f'extern "C" {specifier} int *f{index}(long); auto c{index}() {{ return f{index}(0); }}'
    head = f"{specifier} {ty} f{index}({ty})" if group == "result" else f"{ty} f{index}({specifier} {ty})"
    return f'extern "C" {head}; auto c{index}() {{ return f{index}(0); }}'


def compile(chosen):
    text = "\n".join(source(index, *case) for index, case in enumerate(chosen))
    line = "umlaut-cxx -xc++ - -Werror -O1 -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -"
    return subprocess.run(line.split(), input=text, text=True, capture_output=True)


honoured = [case for case in cases if case[0] not in REFUSED]
done = compile(honoured)
assert done.returncode == 0, done.stderr
groups = dict(re.findall(r"^attributes (#\d+) = (.*)$", done.stdout, re.M))
for index, (name, group) in enumerate(honoured):
    lines = " ".join(re.findall(rf"^.*@f{index}\(.*$", done.stdout, re.M))
    assert re.search(rf"\b{name}\b", re.sub(r"#\d+", lambda found: groups[found[0]], lines)), (name, group, lines)

refused = [case for case in cases if case[0] in REFUSED]
assert compile(refused).stderr.count("cannot be honoured: ") == len(refused)
