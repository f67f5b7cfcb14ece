"""Finds where an attribute may be written, in the few cases where libclang's positions do not say."""

import re

TEMPLATE = re.compile(r"\s*template\s*(?=<)")
LINKAGE = re.compile(r'\s*extern\s*"C(\+\+)?"')
EXTENSION = re.compile(r"__extension__\s*\Z")
REQUIRES = re.compile(r"\s*requires\b")
OPENING_ANGLE = re.compile(r"\s*<")
NAME = re.compile(r"operator\s*(\(\s*\)|\[\s*\]|[-+*/%^&|~!=<>,]+)(?=\s*\()|(?!operator\b)~?[A-Za-z_]\w*\b(?!\s*<)")
BRACKET = re.compile(r"->|<<|<=|>=|[<>()\[\]{}]")


def after_brackets(text: str, start: int) -> int:
    """The end of the first `<…>` or `[…]` from `start` on. In `<bool = (1 > 2)>`, the inner `>` closes nothing."""
    angles = others = 0
    for bracket in BRACKET.finditer(text, start):
        if bracket[0] in ("(", "[", "{"):
            others += 1
        elif bracket[0] in (")", "]", "}"):
            others -= 1
        elif others == 0 and bracket[0] == "<":
            angles += 1
        elif others == 0 and bracket[0] == ">":
            angles -= 1
        if angles <= 0 and others <= 0:
            return bracket.end()
    return len(text)


def before_declaration(text: str, start: int, name_at: int) -> int | None:
    """The `@` of `template <class T> @ void f(T)`. There is none after a `requires` clause, whose end is unknown."""
    if EXTENSION.search(text, max(0, start - 40), start):
        return None
    while start <= name_at:  # A less-than in a template's head takes `start` too far.
        if head := TEMPLATE.match(text, start):
            start = after_brackets(text, head.end())
        elif linkage := LINKAGE.match(text, start):
            start = linkage.end()
        else:
            return None if REQUIRES.match(text, start) else start
    return None


def after_name(text: str, name_at: int) -> int | None:
    name = NAME.match(text, name_at)
    return name.end() if name else None


def in_lambda(text: str, start: int) -> int | None:
    """The `@` of `[x]<class T> @ (T y) {}`."""
    at = after_brackets(text, start)
    if OPENING_ANGLE.match(text, at):
        at = after_brackets(text, at)
    return None if REQUIRES.match(text, at) else at
