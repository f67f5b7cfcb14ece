"""What is known of a source before umlaut sees it. Every position is an offset into the preprocessed text."""

from dataclasses import dataclass, field
from enum import Enum, auto

from .limits import Limit


class Directive(Enum):
    """A directive that takes any text and that the optimiser ignores."""

    FUNCTION = "llvm::function::attribute::named"
    PARAMETER = "llvm::parameter::attribute::named"
    VARIABLE = "llvm::variable::metadata::annotation"
    LOOP = "llvm::metadata::loop::named"
    INSTRUCTIONS = "llvm::metadata::annotation"


class Kind(Enum):
    FUNCTION = auto()
    PROTOTYPE = auto()
    LAMBDA = auto()
    PARAMETER = auto()
    LOCAL = auto()
    GLOBAL = auto()  # Static locals and static members too.
    FIELD = auto()
    LOOP = auto()
    STATEMENT = auto()


@dataclass(eq=False)
class Entity:
    """A function or variable, with all its declarations."""

    name: str
    names_at: set[int] = field(default_factory=set)
    symbols: set[str] = field(default_factory=set)  # Empty in a template.
    parameters_at: dict[int, int] = field(default_factory=dict)  # From a parameter's name to its index.
    inherits: bool = False  # A specialisation or friend, which libclang does not link to its other declarations.


@dataclass(eq=False)
class Place:
    """Where a directive goes, and what it is about."""

    kind: Kind
    directive: Directive
    at: int
    extent: range
    name_at: int = -1
    name: str = ""
    entity: Entity | None = None  # For a parameter, its function.
    function: Entity | None = None  # The function whose definition holds it.
    outer: "Place | None" = None  # The next statement around a statement, in the same function.
    limit: Limit | None = None
    index: int = -1  # Of a parameter.
    from_end: int | None = None  # How many IR parameters follow a parameter's own, if that is certain.
    direct: bool = True  # False for a reference or a union's field, whose accesses do not name it in the IR.
    acts: bool = False  # A statement that leaves an instruction unless it is dead code.
    number: int = -1


@dataclass
class Outline:
    places: list[Place] = field(default_factory=list)
    functions: dict[int, Entity] = field(default_factory=dict)  # By the position of each declaration's name.
    nested: list[range] = field(default_factory=list)  # Lambdas and classes, which no statement's region enters.
    defaults: list[range] = field(default_factory=list)  # Fields and parameters, whose defaults run elsewhere.
    field_uses: dict[int, int] = field(default_factory=dict)  # From the `x` of `a.x` to that of `int x;`.
