"""Reads textual IR with full debug information and value names, as far as the checks need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .layout import NUMBER, Layout

NAME = r'(?:"[^"]*"|[-\w.$]+)'
NODE = re.compile(r"^!(\d+) = (.*)", re.MULTILINE)
GROUP = re.compile(r"^attributes #(\d+) = (.*)", re.MULTILINE)
GLOBAL = re.compile(rf"^@({NAME}) = (.*)", re.MULTILINE)
FUNCTION = re.compile(rf"^(?:declare[^@\n]*@({NAME})(\(.*)|define[^@\n]*@({NAME})(\(.*)\n((?:[^}}].*\n|\n)*?)}})", re.M)
CONTINUATION = re.compile(r"\n(?: {4,}(?=[a-z])|  (?=\]))")  # Of an `invoke`, a `landingpad` or a `switch`.
INSTRUCTION = re.compile(rf"  (?:(%{NAME}) = )?(?:tail |musttail |notail )?(\w+)")
ATTACHMENT = re.compile(r"!(dbg|annotation|llvm\.loop) !(\d+)")
DECLARE_CALL = re.compile(r"  (?:tail )?call void @llvm\.dbg\.(\w+)\((.*)\)(?: #\d+)?, !dbg (!\d+).*")
DECLARE = re.compile(rf"#dbg_declare\(ptr (%{NAME}), !(\d+), !DIExpression\(.*\), !(\d+)\)")
LOCATION = re.compile(r"DILocation\(line: ([1-9]\d*), column: (\d+)")
LINE = re.compile(r"\bline: (\d+)")
TYPE = re.compile(r"\b(?:type|baseType): !(\d+)")
REFERENCE = re.compile(r"!(\d+)")
CALLEE = re.compile(rf"([@%]{NAME})\(")
POINTER = re.compile(rf"ptr (?:getelementptr [^@]*)?([@%]{NAME})")
VALUE = re.compile(rf"%{NAME}")
LABEL = re.compile(rf"(?<!unwind) label %({NAME})")


@dataclass
class Instruction:
    opcode: str  # `call` for an `invoke` too.
    text: str
    block: str
    at: int | None = None
    numbers: frozenset[int] = frozenset()
    loop: tuple[int | None, frozenset[int]] | None = None  # Of a back edge: where the loop starts, and its numbers.

    @cached_property
    def callee(self) -> str:
        """The symbol, or nothing for an indirect call."""
        callee = CALLEE.search(self.text)
        return callee[1][1:] if callee and callee[1][0] == "@" else ""

    @cached_property
    def pointer(self) -> str:
        """The address that a load, store or GEP starts from."""
        operands, _ = split_list(f"({self.text})")
        pointer = POINTER.match(operands[1]) if len(operands) > 1 else None
        return pointer[1] if pointer else ""


@dataclass
class Function:
    symbol: str
    numbers: frozenset[int]
    parameters: list[str]
    name_at: int | None
    instructions: list[Instruction] = field(default_factory=list)
    values: dict[str, Instruction] = field(default_factory=dict)
    variables: dict[str, int] = field(default_factory=dict)  # From a variable's address to its name in the source.
    references: set[str] = field(default_factory=set)  # Those of the addresses that hold a reference.

    def path(self, pointer: str) -> list[str]:
        """`pointer`, then the base of each GEP that leads to it."""
        path = [pointer]
        while (source := self.values.get(path[-1])) and source.opcode == "getelementptr":
            path.append(source.pointer)
        return path

    def variable_of(self, parameter: str) -> int | None:
        """Where the variable is named that the prologue copies an IR parameter to."""
        value = VALUE.findall(parameter)[-1]
        for instruction in self.instructions:
            if instruction.opcode == "zext" and f" {value} to " in instruction.text:  # A `bool` is stored as `i8`.
                value = VALUE.findall(instruction.text)[0]
            elif instruction.opcode == "store" and f" {value}, ptr " in instruction.text:
                return self.variables.get(instruction.pointer)
        return self.variables.get(value)

    def ordinary_blocks(self) -> set[str]:
        """The blocks that run from the entry or from a handler, which leaves out the clean-ups for unwinding."""
        successors: dict[str, list[str]] = {}
        pending = [instruction.block for instruction in self.instructions[:1]]
        for instruction in self.instructions:
            if " label %" in instruction.text:
                successors[instruction.block] = LABEL.findall(instruction.text)
            if "@__cxa_begin_catch(" in instruction.text:
                pending.append(instruction.block)
        reached = set()
        while pending:
            block = pending.pop()
            if block not in reached:
                reached.add(block)
                pending += successors.get(block, [])
        return reached


@dataclass
class Global:
    symbol: str
    numbers: frozenset[int]
    name_at: int | None


def as_records(body: str) -> str:
    """Writes LLVM 18's calls of `llvm.dbg.declare` as later releases do."""
    return DECLARE_CALL.sub(lambda call: f"    #dbg_{call[1]}({call[2].replace('metadata ', '')}, {call[3]})", body)


def numbers_in(text: str) -> frozenset[int]:
    return frozenset(map(int, NUMBER.findall(text)))


def split_list(text: str) -> tuple[list[str], str]:
    """The elements of `(i32 %a, ptr sret({ i8, i8 }) %b) #0`, and what follows them."""
    elements = []
    depth = 0
    start = 1
    for mark in re.finditer(r'"[^"]*"|[(){}<>\[\],]', text):
        depth += (mark[0] in "({<[") - (mark[0] in ")}>]")
        if depth == 0 or (depth == 1 and mark[0] == ","):
            elements.append(text[start : mark.start()].strip())
            start = mark.end()
        if depth == 0:
            break
    return [element for element in elements if element not in ("", "...")], text[start:]


class Module:
    def __init__(self, text: str, layout: Layout) -> None:
        self.text = text
        self.layout = layout
        self.nodes: dict[str, str] = dict(NODE.findall(text))
        self.groups: dict[str, str] = dict(GROUP.findall(text))
        self.globals = {symbol: self.read_global(symbol, rest) for symbol, rest in GLOBAL.findall(text)}
        self.functions: dict[str, Function] = {}
        for declared, prototype, defined, signature, body in FUNCTION.findall(text):
            self.functions[declared or defined] = self.read_function(declared or defined, prototype or signature, body)

    def instructions(self) -> Iterator[tuple[Function, Instruction]]:
        for function in self.functions.values():
            for instruction in function.instructions:
                yield function, instruction

    def numbers(self) -> set[int]:
        """Those that are on something. A number that is only in a string has not arrived."""
        numbers = {number for variable in self.globals.values() for number in variable.numbers}
        for function in self.functions.values():
            numbers |= function.numbers | numbers_in(" ".join(function.parameters))
        for _, instruction in self.instructions():
            numbers |= instruction.numbers
            if instruction.loop:
                numbers |= instruction.loop[1]
        return numbers

    def position(self, node: str) -> int | None:
        location = LOCATION.search(self.nodes[node])
        return self.layout.offset(int(location[1]), int(location[2])) if location else None

    def line_start(self, node: str) -> int | None:
        line = LINE.search(self.nodes[node])
        return self.layout.offset(int(line[1])) if line else None

    def is_reference(self, variable: str) -> bool:
        node = self.nodes[variable]
        while ("DILocalVariable" in node or "DW_TAG_typedef" in node) and (inner := TYPE.search(node)):
            node = self.nodes[inner[1]]
        return "reference_type," in node

    def read_global(self, symbol: str, rest: str) -> Global:
        attached = dict(ATTACHMENT.findall(rest))
        numbers = numbers_in(self.nodes.get(attached.get("annotation", ""), ""))
        if "dbg" not in attached or symbol.startswith((".str", "__")) and " constant " in rest:
            return Global(symbol, numbers, None)
        return Global(symbol, numbers, self.line_start(REFERENCE.findall(self.nodes[attached["dbg"]])[0]))

    def read_function(self, symbol: str, signature: str, body: str) -> Function:
        parameters, rest = split_list(signature)
        group = re.search(r"#(\d+)", rest)
        numbers = numbers_in(self.groups[group[1]] if group else "")
        subprogram = dict(ATTACHMENT.findall(rest)).get("dbg")
        function = Function(symbol, numbers, parameters, self.line_start(subprogram) if subprogram else None)
        block = ""
        for line in as_records(CONTINUATION.sub(" ", body)).split("\n"):
            if parts := INSTRUCTION.match(line):
                instruction = self.read_instruction(parts[2], line, block)
                function.instructions.append(instruction)
                if parts[1]:
                    function.values[parts[1]] = instruction
            elif declare := DECLARE.search(line):
                if (at := self.position(declare[3])) is not None:
                    function.variables[declare[1]] = at
                if self.is_reference(declare[2]):
                    function.references.add(declare[1])
            elif line and line[0] != " ":
                block = line.partition(":")[0]
        return function

    def read_instruction(self, opcode: str, line: str, block: str) -> Instruction:
        instruction = Instruction("call" if opcode == "invoke" else opcode, line, block)
        for kind, node in ATTACHMENT.findall(line):
            if kind == "dbg":
                instruction.at = self.position(node)
            elif kind == "annotation":
                instruction.numbers = numbers_in(self.nodes[node])
            else:
                operands = REFERENCE.findall(self.nodes[node])[1:]
                start = self.position(operands[0]) if operands else None
                instruction.loop = (start, numbers_in(" ".join(self.nodes[operand] for operand in operands)))
        return instruction
