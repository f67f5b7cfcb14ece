"""C's integer arithmetic, which notes each flag that an operation of the source makes false."""

import dataclasses
import random

FLAGS = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign"]


class Undefined(Exception):
    """The operation has undefined behaviour, with or without promises."""


@dataclasses.dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool

    def wrap(self, value: int) -> int:
        value %= 1 << self.bits
        return value - (1 << self.bits) if self.signed and value >> (self.bits - 1) else value

    def holds(self, value: int) -> bool:
        return self.wrap(value) == value

    def with_sign(self, signed: bool) -> "Type":
        return dataclasses.replace(self, signed=signed)

    def literal(self, value: int) -> str:
        return f"({self.name}){value % (1 << 64)}ul"

    def pick(self, rng: random.Random) -> int:
        """Mostly small, or next to where it wraps."""
        edge = rng.choice([0, 1 << (self.bits - 1)])
        return self.wrap(rng.choice([rng.randrange(12), rng.randrange(12), 4 << rng.randrange(4), edge, edge - 1]))


INT, UNSIGNED = Type("int", 32, True), Type("unsigned", 32, False)
LONG, UNSIGNED_LONG = Type("long", 64, True), Type("unsigned long", 64, False)
BYTE = Type("unsigned char", 8, False)
TYPES = [Type("signed char", 8, True), BYTE, Type("short", 16, True), Type("unsigned short", 16, False),
         INT, UNSIGNED, LONG, UNSIGNED_LONG]


@dataclasses.dataclass(frozen=True)
class Value:
    text: str
    type: Type
    number: int


@dataclasses.dataclass
class Trace:
    """What one statement does."""

    false_flags: set[str] = dataclasses.field(default_factory=set)
    # What it reads from memory, and what its calls give.
    reads: list[Value] = dataclasses.field(default_factory=list)

    def need(self, flag: str, holds: bool) -> None:
        if not holds:
            self.false_flags.add(flag)

    def convert(self, value: Value, to: Type) -> int:
        if not value.type.signed and to.bits > value.type.bits:
            self.need("nneg", value.type.with_sign(True).holds(value.number))
        return to.wrap(value.number)

    def binary(self, operator: str, left: Value, right: Value) -> Value:
        ty = max(INT, left.type, key=rank) if operator in ("<<", ">>") else max(INT, left.type, right.type, key=rank)
        a, b = self.convert(left, ty), self.convert(right, ty)
        text = f"({left.text} {operator} {right.text})"
        if operator in ("<", "=="):
            signed = ty.with_sign(True)
            self.need("samesign", (signed.wrap(a) < 0) == (signed.wrap(b) < 0))
            return Value(text, INT, int(a < b if operator == "<" else a == b))
        if operator in ("<<", ">>") and not 0 <= right.number < ty.bits or operator == "/" and b == 0:
            raise Undefined
        if operator in ("+", "-", "*", "<<"):
            for flag, view in (("nuw", ty.with_sign(False)), ("nsw", ty.with_sign(True))):
                self.need(flag, view.holds(compute(operator, view.wrap(a), view.wrap(b))))
        result = compute(operator, a, b)
        if operator in ("/", ">>"):
            self.need("exact", compute("*" if operator == "/" else "<<", result, b) == a)
        if operator == "|":
            self.need("disjoint", a & b == 0)
        if ty.signed and not ty.holds(result):
            raise Undefined
        return Value(text, ty, ty.wrap(result))

    def promises(self) -> list[str]:
        """All the flags that hold, and the narrowest range."""
        directives = [f"llvm::instruction::flag::{flag}" for flag in FLAGS if flag not in self.false_flags]
        if self.reads:
            low, high = min(read.number for read in self.reads), max(read.number for read in self.reads) + 1
            view = Type("", min(read.type.bits for read in self.reads), low < 0)
            if view.holds(low) and view.holds(high - 1) and -(1 << 62) < low < high < 1 << 62:
                directives.append(f"llvm::metadata::range({low}, {high})")
        return directives


def rank(ty: Type) -> tuple[int, bool]:
    return ty.bits, not ty.signed


def compute(operator: str, a: int, b: int) -> int:
    match operator:
        case "+":
            return a + b
        case "-":
            return a - b
        case "*":
            return a * b
        case "/":
            return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        case "<<":
            return a << b
        case ">>":
            return a >> b
        case "|":
            return a | b
        case _:
            return a & b
