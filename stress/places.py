"""Asks libclang for every place that can take a directive. Nothing here depends on umlaut's own reading."""

import random
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from clang.cindex import Config, Cursor, CursorKind as C, Diagnostic, Index, StorageClass, TypeKind as T

from . import spelling, tools
from .corpus import Source
from .limits import Limit
from .model import Directive, Entity, Kind, Outline, Place

Config.set_library_file(str(tools.LLVM / "lib/libclang-22.so.1"))

FUNCTIONS = {C.FUNCTION_DECL, C.CXX_METHOD, C.CONSTRUCTOR, C.DESTRUCTOR, C.CONVERSION_FUNCTION, C.FUNCTION_TEMPLATE}
TEMPLATES = {C.CLASS_TEMPLATE, C.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION, C.FUNCTION_TEMPLATE}
CLASSES = {C.STRUCT_DECL, C.CLASS_DECL, C.UNION_DECL}
DECLARATORS = {C.VAR_DECL, C.FIELD_DECL, C.FUNCTION_DECL, C.CXX_METHOD}
LOOPS = {C.FOR_STMT, C.WHILE_STMT, C.DO_STMT, C.CXX_FOR_RANGE_STMT}
LABELS = {C.CASE_STMT, C.DEFAULT_STMT, C.LABEL_STMT}
REFERENCES = {T.LVALUEREFERENCE, T.RVALUEREFERENCE}
# Types that every ABI passes as one IR parameter.
SCALARS = {*REFERENCES, T.POINTER, T.BOOL, T.CHAR_S, T.CHAR_U, T.SCHAR, T.UCHAR, T.SHORT, T.USHORT, T.INT, T.UINT,
           T.LONG, T.ULONG, T.LONGLONG, T.ULONGLONG, T.FLOAT, T.DOUBLE, T.ENUM}

# A pragma, or a statement that has attributes already, such as `[[fallthrough]];`.
DECORATED = re.compile(r"#|\[\[|__attribute__")
BEFORE_BRANCH = re.compile(r"(\)|\belse)\s*\Z")
BEFORE_OLD_STYLE_PARAMETER = re.compile(r"[);]\s*\Z")  # `int f(a, b) int a, b; {`
SPECIALISATION = re.compile(r"template\s*<\s*>")


@dataclass(frozen=True)
class Node:
    """A cursor, with what is asked of it often: each question is a call into C."""

    cursor: Cursor
    kind: C | None
    extent: range

    def children(self) -> list["Node"]:
        return [node(child) for child in self.cursor.get_children()]

    @property
    def name_at(self) -> int:
        return self.cursor.location.offset

    @property
    def type(self) -> T | None:
        try:
            return self.cursor.type.get_canonical().kind
        except ValueError:
            return None


def node(cursor: Cursor) -> Node:
    extent = cursor.extent
    try:
        kind = cursor.kind
    except ValueError:  # The bindings do not list every kind that the library has.
        kind = None
    return Node(cursor, kind, range(extent.start.offset, extent.end.offset))


@dataclass(frozen=True)
class Scope:
    function: Entity | None = None
    statement: Place | None = None
    in_template: bool = False


def find(source: Source, file: Path, flags: list[str], seed: int) -> Outline:
    """The outline of `file`, which holds `source`. The seed chooses between the ways to mark a declaration."""
    unit = Index.create().parse(str(file), [*flags, "-w", "-resource-dir", str(tools.LLVM / "lib/clang/22")])
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            raise tools.Failed(f"libclang: {diagnostic}")
    sys.setrecursionlimit(20_000)
    finder = Finder(source, random.Random(seed))
    root = node(unit.cursor)
    finder.visit_children(root, root.children(), Scope())

    outline = finder.outline
    outline.places.sort(key=lambda place: place.at)
    for number, place in enumerate(outline.places):
        place.number = number
    return outline


class Finder:
    def __init__(self, source: Source, chance: random.Random) -> None:
        self.text = source.text
        self.wanted = source.wanted
        self.chance = chance
        self.outline = Outline()
        self.entities: dict[int | str, Entity] = {}
        self.seen: set[tuple[C | None, range]] = set()

    def visit_children(self, parent: Node, children: list[Node], scope: Scope) -> None:
        statements = self.statements_among(parent, children)
        grouped = self.grouped(children)
        for child in children:
            if child.kind in (C.NAMESPACE, C.LINKAGE_SPEC):
                self.visit_children(child, child.children(), scope)
            elif child.extent and self.wanted[child.extent.start]:
                inner = scope
                if child.extent in statements:
                    statements.remove(child.extent)
                    inner = replace(scope, statement=self.add_statement(child, scope) or scope.statement)
                self.visit(child, parent, inner, child.extent in grouped)

    def visit(self, this: Node, parent: Node, scope: Scope, grouped: bool) -> None:
        kind = this.kind
        if kind in CLASSES or kind in DECLARATORS or kind == C.LAMBDA_EXPR:
            # In `struct S { … } s;` libclang shows the class twice.
            if (kind, this.extent) in self.seen and not grouped:
                return
            self.seen.add((kind, this.extent))
        children = this.children()
        if kind in FUNCTIONS:
            # Once `= default` is used it has a body, in which nothing is written.
            children = [child for child in children if child.kind != C.COMPOUND_STMT or self.is_block(child)]
        if kind in TEMPLATES:
            scope = replace(scope, in_template=True)

        if kind in FUNCTIONS:
            scope = self.add_function(this, parent, children, scope, grouped)
        elif kind == C.LAMBDA_EXPR:
            scope = self.add_lambda(this, children, scope)
        elif kind in CLASSES:
            self.outline.nested.append(this.extent)
            scope = replace(scope, statement=None)
        elif kind == C.VAR_DECL and parent.kind != C.LAMBDA_EXPR:
            self.add_variable(this, scope, grouped)
        elif kind == C.FIELD_DECL:
            self.add_field(this, parent, scope, grouped)
        elif kind == C.MEMBER_REF_EXPR and (member := this.cursor.referenced) is not None:
            self.outline.field_uses[this.name_at] = member.location.offset

        first = len(self.outline.places)
        self.visit_children(this, children, scope)
        if kind == C.StmtExpr and (body := children[0].children()):
            for place in self.outline.places[first:]:
                if place.extent.stop == body[-1].extent.stop:
                    place.limit = Limit.VALUE_OF_BLOCK

    # Statements

    def statements_among(self, parent: Node, children: list[Node]) -> set[range]:
        """Tells statements from conditions and initialisers: libclang shows `f();` and `f()` alike."""
        if parent.kind == C.COMPOUND_STMT:
            statements = children
        elif parent.kind == C.DO_STMT:
            statements = children[:1]
        elif parent.kind in LOOPS or parent.kind in LABELS or parent.kind == C.SWITCH_STMT:
            statements = children[-1:]
        elif parent.kind == C.IF_STMT:
            statements = [child for child in children[1:] if self.follows(BEFORE_BRANCH, child.extent.start)]
        else:
            statements = []
        return {statement.extent for statement in statements}

    def is_block(self, this: Node) -> bool:
        return self.text.startswith("{", this.extent.start)

    def follows(self, pattern: re.Pattern[str], at: int) -> bool:
        return bool(pattern.search(self.text, max(0, at - 200), at))

    def add_statement(self, this: Node, scope: Scope) -> Place | None:
        at = this.extent.start
        # An attribute before a label or a declaration belongs to that.
        if this.kind in LABELS or this.kind in (C.DECL_STMT, C.NULL_STMT) or DECORATED.match(self.text, at):
            return None
        place = Place(Kind.STATEMENT, Directive.INSTRUCTIONS, at, this.extent, function=scope.function)
        place.outer = scope.statement
        place.acts = self.acts(this)
        self.outline.places.append(place)
        if this.kind in LOOPS:
            self.outline.places.append(Place(Kind.LOOP, Directive.LOOP, at, this.extent, function=scope.function))
        return place

    def acts(self, this: Node) -> bool:
        """Whether it is, or starts with, the call of a function that clang neither folds nor open-codes."""
        if this.kind == C.COMPOUND_STMT:
            return any(self.acts(first) for first in this.children()[:1])
        callee = this.cursor.referenced if this.kind == C.CALL_EXPR else None
        return callee is not None and callee.result_type.kind == T.VOID and not callee.spelling.startswith(("~", "__"))

    # Declarations

    def grouped(self, siblings: list[Node]) -> set[range]:
        """Those that share a declaration, as in `int a, b;`, where an attribute in front would be on both."""
        declarators = [sibling for sibling in siblings if sibling.kind in DECLARATORS]
        grouped = set()
        for left, right in zip(declarators, declarators[1:]):
            # A later variable's extent starts at its name, and a later field's where the first does.
            later_variable = right.kind == C.VAR_DECL and right.extent.start == right.name_at
            if later_variable or left.extent.start == right.extent.start:
                grouped |= {left.extent, right.extent}
        return grouped

    def entity(self, this: Node, scope: Scope) -> Entity:
        first = this.cursor.canonical.location
        # Clang declares each `operator new` and `operator delete` by itself first, at no location.
        key = first.offset if first.file else this.cursor.get_usr()
        entity = self.entities.setdefault(key, Entity(this.cursor.spelling))
        entity.names_at.add(this.name_at)
        if not scope.in_template and not self.text.startswith("template", this.extent.start):
            entity.symbols.add(this.cursor.mangled_name)
        return entity

    def add_declaration(self, this: Node, kind: Kind, directive: Directive, scope: Scope, grouped: bool) -> Place:
        """The place that is returned is left out of the outline if there is nowhere to write the attribute."""
        name = this.cursor.spelling
        before = None if grouped else spelling.before_declaration(self.text, this.extent.start, this.name_at)
        after = spelling.after_name(self.text, this.name_at) if name else None
        choices = [at for at in (before, after) if at is not None]
        place = Place(kind, directive, -1, this.extent, this.name_at, name, function=scope.function)
        place.direct = this.type not in REFERENCES
        if choices:
            place.at = self.chance.choice(choices)
            self.outline.places.append(place)
        return place

    def add_function(self, this: Node, parent: Node, children: list[Node], scope: Scope, grouped: bool) -> Scope:
        cursor = this.cursor
        if cursor.spelling.startswith("<deduction guide"):
            return scope
        entity = self.entity(this, scope)
        self.outline.functions[this.name_at] = entity
        friend = parent.kind == C.FRIEND_DECL
        entity.inherits |= friend or bool(SPECIALISATION.match(self.text, this.extent.start))
        defined = any(child.kind in (C.COMPOUND_STMT, C.CXX_TRY_STMT) for child in children)
        inner = Scope(entity if defined else None, None, scope.in_template)

        places = []
        if defined or not friend:  # C++ allows no attribute on a friend that is only declared.
            kind = Kind.FUNCTION if defined else Kind.PROTOTYPE
            places.append(self.add_declaration(this, kind, Directive.FUNCTION, inner, grouped))
            places[0].entity = entity

        if this.kind == C.FUNCTION_TEMPLATE:
            parameters = [child for child in children if child.kind == C.PARM_DECL and child.name_at > this.name_at]
        else:
            parameters = [node(parameter) for parameter in cursor.get_arguments()]
        for place in self.add_parameters(parameters, entity, inner):
            places.append(place)
            if this.kind == C.FUNCTION_TEMPLATE and not defined:
                place.limit = Limit.TEMPLATE_PROTOTYPE
            elif self.is_pack(place.extent) and cursor.semantic_parent != cursor.lexical_parent:
                place.limit = Limit.OUT_OF_LINE_PACK
        if cursor.is_pure_virtual_method():
            for place in places:
                place.limit = Limit.PURE_VIRTUAL
        return inner

    def add_lambda(self, this: Node, children: list[Node], scope: Scope) -> Scope:
        start = this.extent.start
        entity = Entity("operator()", {start})
        self.outline.functions[start] = entity
        self.outline.nested.append(this.extent)
        if (at := spelling.in_lambda(self.text, start)) is not None:
            place = Place(Kind.LAMBDA, Directive.FUNCTION, at, this.extent, start, entity=entity, function=entity)
            self.outline.places.append(place)
        inner = Scope(entity, None, in_template=True)  # With an `auto` parameter it is one.
        self.add_parameters([child for child in children if child.kind == C.PARM_DECL], entity, inner)
        return inner

    def is_pack(self, extent: range) -> bool:
        return "..." in self.text[extent.start : extent.stop]

    def add_parameters(self, parameters: list[Node], function: Entity, scope: Scope) -> list[Place]:
        places = []
        single = [parameter.type in SCALARS and not self.is_pack(parameter.extent) for parameter in parameters]
        for index, parameter in enumerate(parameters):
            if not parameter.extent:  # In `handler_type f;` the parameters are not written.
                continue
            function.parameters_at[parameter.name_at] = index
            self.outline.defaults.append(parameter.extent)
            directives = [Directive.PARAMETER] if single[index] else []
            if scope.function:
                directives.append(Directive.INSTRUCTIONS)
            if directives:
                old_style = self.follows(BEFORE_OLD_STYLE_PARAMETER, parameter.extent.start)
                directive = self.chance.choice(directives)
                place = self.add_declaration(parameter, Kind.PARAMETER, directive, scope, grouped=old_style)
                place.entity = function
                place.index = index
                place.from_end = len(parameters) - index - 1 if all(single[index:]) else None
                places.append(place)
        return places

    def add_variable(self, this: Node, scope: Scope, grouped: bool) -> None:
        cursor = this.cursor
        if not self.text.startswith(cursor.spelling, this.name_at):  # Such as the `__range1` of a range-based `for`.
            return
        if scope.function and cursor.storage_class not in (StorageClass.STATIC, StorageClass.EXTERN):
            directive = self.chance.choice([Directive.VARIABLE, Directive.INSTRUCTIONS])
            self.add_declaration(this, Kind.LOCAL, directive, scope, grouped)
        else:
            place = self.add_declaration(this, Kind.GLOBAL, Directive.VARIABLE, scope, grouped)
            place.entity = self.entity(this, scope)

    def add_field(self, this: Node, parent: Node, scope: Scope, grouped: bool) -> None:
        self.outline.defaults.append(this.extent)
        if spelling.after_name(self.text, this.name_at) and self.text.startswith(this.cursor.spelling, this.name_at):
            place = self.add_declaration(this, Kind.FIELD, Directive.INSTRUCTIONS, scope, grouped)
            place.direct &= parent.kind != C.UNION_DECL
            if this.cursor.is_bitfield():
                place.limit = Limit.BIT_FIELD
