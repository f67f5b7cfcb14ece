"""Flags and ranges on statements for which clang emits more than the source shows."""

import dataclasses
import random

from .integers import BYTE, INT, LONG, TYPES, UNSIGNED, UNSIGNED_LONG, Trace, Type, Undefined, Value
from .program import Program, maybe_hidden, maybe_inline, promise

OPERATORS = ["+", "+", "-", "*", "/", "<<", ">>", "|", "&"]


@dataclasses.dataclass
class Place:
    """An lvalue, under any of its spellings."""

    spellings: list[str]
    type: Type
    number: int
    is_local: bool = False
    # The type of the bits of a bit-field.
    field: Type | None = None

    def read(self, rng: random.Random, trace: Trace) -> Value:
        value = Value(rng.choice(self.spellings), self.type, self.number)
        if not self.is_local:
            trace.reads.append(value)
        # A bit-field that fits is promoted to `int`, whatever its type.
        return dataclasses.replace(value, type=INT) if self.field and self.type == UNSIGNED else value

    def write(self, trace: Trace, value: Value) -> None:
        self.number = (self.field or self.type).wrap(trace.convert(value, self.type))


class World:
    """The objects of one program, and their values so far."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.places: list[Place] = []
        self.setup: list[str] = []
        self.element = rng.choice(TYPES)
        self.locals = [self.add([f"v{index}"], rng.choice(TYPES), is_local=True) for index in range(3)]
        self.bits = []
        for index in range(4):
            ty = rng.choice([INT, UNSIGNED, BYTE])
            self.bits.append(self.add([f"s->b{index}"], ty, field=Type("", rng.randrange(2, 8), ty.signed)))
        for index in range(3):
            self.add([f"row[{index}]", f"*(row + 3 - back{3 - index})", f"*(end - back{3 - index})"], self.element)
        for index, lane in enumerate("xy"):
            self.add([f"s->lanes.{lane}", f"s->lanes[{index}]"], BYTE)
        self.add(["s->inherited", "((Base *)s)->inherited", "(s->*member)"], INT)
        self.add(["s->alias"], self.element)
        self.varargs = [Value("", ty, ty.pick(rng)) for ty in rng.choices([INT, UNSIGNED, LONG], k=8)]
        self.used_varargs = 0

    def add(self, spellings: list[str], ty: Type, is_local: bool = False, field: Type | None = None) -> Place:
        place = Place(spellings, ty, (field or ty).pick(self.rng), is_local, field)
        self.places.append(place)
        self.setup.append(f"{spellings[0]} = {maybe_hidden(self.rng, ty.literal(place.number))};")
        return place

    def atom(self, trace: Trace) -> Value:
        rng, number = self.rng, self.rng.randrange(1, 9)
        if rng.random() < 0.65:
            return rng.choice(self.places).read(rng, trace)
        calls = [
            f"s->virtual_same({number})", f"(s->*method)({number})", f"first(Pair{{{number}, 77}})",
            f"first(pair({number}))", f"[=] {{ return {number}; }}()",
            f"__builtin_ffs(bit{number - 1})",
        ]
        match rng.randrange(4):
            case 0:
                value = Value(rng.choice(calls), INT, number)
                trace.reads.append(value)
                return value
            case 1:
                return Value("(end - row)", LONG, 3)
            case _:
                return Value(f"{number}u", UNSIGNED, number) if rng.random() < 0.5 else Value(str(number), INT, number)

    def expression(self, trace: Trace, depth: int) -> Value:
        if depth == 0 or self.rng.random() < 0.3:
            return self.atom(trace)
        operator = self.rng.choice([*OPERATORS, "<", "=="])
        return trace.binary(operator, self.expression(trace, depth - 1), self.expression(trace, depth - 1))

    def statement(self) -> str:
        """Changes a value only once nothing can be undefined any more."""
        rng, trace = self.rng, Trace()
        target = rng.choice(self.places)
        kind = rng.randrange(8)
        if kind < 2 and "lanes" not in target.spellings[0]:
            operator = rng.choice("+-")
            old = target.read(rng, trace)
            result = trace.binary(operator, old, Value("1", INT, 1))
            text = rng.choice([f"({old.text}){operator * 2};", f"{operator * 2}({old.text});"])
        elif kind < 4:
            operator, old, right = rng.choice(OPERATORS), target.read(rng, trace), self.expression(trace, 1)
            result = trace.binary(operator, old, right)
            text = f"{old.text} {operator}= {right.text};"
        elif kind == 4 and self.used_varargs < len(self.varargs):
            result = self.varargs[self.used_varargs]
            self.used_varargs += 1
            trace.reads.append(result)
            text = f"{target.spellings[0]} = va_arg(list, {result.type.name});"
        else:
            result = self.expression(trace, 2)
            text = self.assignment(target.spellings[0], result, trace)
        target.write(trace, result)
        return f"  {promise(trace.promises())}{text}\n  see({target.spellings[0]});"

    def assignment(self, target: str, value: Value, trace: Trace) -> str:
        ty = value.type.name
        match self.rng.randrange(8):
            case 0:
                return f"{{ try {{ throw ({ty}){value.text}; }} catch (float) {{}} catch ({ty} e) {{ {target} = e; }} }}"
            case 1:
                trace.reads.append(value)
                return f"{{ static {ty} once = {value.text}; {target} = once; }}"
            case 2:
                return f"{{ delete[] new Counted[back2]; {target} = {value.text}; }}"
            case 3:
                return f"switch (back2) {{ case 1: break; case 3 ... 300: break; default: {target} = {value.text}; }}"
            case _:
                return f"{target} = {value.text};"


def statements(rng: random.Random) -> Program:
    world = World(rng)
    lines: list[str] = []
    while len(lines) < 8:
        try:
            lines.append(world.statement())
        except Undefined:
            continue
    element = world.element.name
    fields = " ".join(f"{place.type.name} b{index} : {place.field.bits};" for index, place in enumerate(world.bits)
                      if place.field)
    declarations = [
        "struct Pair { int a, b; };",
        "struct Counted { ~Counted() { see(1); } };",
        "struct Base { int inherited; virtual int virtual_same(int n) { return n; } };",
        f"struct S : virtual Base {{ {fields} vec<unsigned char, 4> lanes = 200;",
        f"  {element} target, &alias = target; }};",
        f"{maybe_inline(rng)}int first(Pair pair) {{ return pair.a; }}",
        f"{maybe_inline(rng)}Pair pair(int n) {{ return {{n, 99}}; }}",
        f"{maybe_inline(rng)}void work(S *s, {element} *row, ...) {{",
        "  va_list list; va_start(list, row);",
        f"  {element} *end = row + 3; int Base::*member = &Base::inherited; auto method = &Base::virtual_same;",
        *(f"  {rng.choice([UNSIGNED, UNSIGNED_LONG]).name} back{n} = {maybe_hidden(rng, str(n))};" for n in (1, 2, 3)),
        "  int " + ", ".join(f"bit{n} = {1 << n}" for n in range(8)) + ";",
        *(f"  {place.type.name} {place.spellings[0]};" for place in world.locals),
        "  " + " ".join(world.setup),
        *lines,
        "  va_end(list);\n}",
    ]
    varargs = ", ".join(value.type.literal(value.number) for value in world.varargs)
    return Program(declarations, [f"  S s; {element} row[3]; work(&s, row, {varargs});"])


def openmp(rng: random.Random) -> Program:
    """OpenMP counts the iterations with subtractions and divisions that the source does not have."""
    start, step, count = rng.randrange(-6, 6), rng.randrange(1, 4), rng.randrange(1, 9)
    end = start + step * count - rng.randrange(step)
    factor, values = rng.randrange(1, 5), [rng.randrange(1, 40) for _ in range(count)]
    trace = Trace()
    for index, number in enumerate(values):
        counter = Value("", INT, start + index * step)
        trace.binary("<", counter, Value("", INT, end))
        trace.binary("<", trace.binary("+", counter, Value("", INT, step)), Value("", INT, end))
        trace.reads.append(Value("", UNSIGNED, number))
    clauses = rng.choice(["", "reduction(+ : sum)", "reduction(+ : sum) safelen(4)"])
    # The sum starts high, so that adding the partial sums to it would wrap as signed.
    initial = rng.choice([0, (1 << 31) - 1])
    total = Value("", UNSIGNED, initial)
    for number in values:
        total = trace.binary("+", total, Value("", UNSIGNED, number * factor))
    declarations = [
        f"{maybe_inline(rng)}unsigned work(const unsigned *row, int from, int to, int step) {{",
        f"  unsigned sum = {initial}u;",
        f"  {promise(trace.promises())}{{",
        f"#pragma omp simd {clauses} linear(row)" if clauses else "#pragma omp unroll partial(2)",
        f"    for (int i = from; i < to; i += step) sum += *row++ * {factor}u;",
        "  }\n  return sum;\n}",
    ]
    bounds = ", ".join(maybe_hidden(rng, str(number)) for number in (start, end, step))
    return Program(declarations, [f"  unsigned row[] = {{{', '.join(map(str, values))}}}; see(work(row, {bounds}));"])
