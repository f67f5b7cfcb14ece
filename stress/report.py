"""What a run found, and how it is printed."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from .model import Place


class Fate(Enum):
    ARRIVED = "arrived"
    REPORTED = "reported"
    NOT_EMITTED = "not emitted"
    LIMITED = "limited"  # Refused, as docs/limits.md says.


@dataclass(frozen=True)
class Finding:
    """A fault as a check sees it."""

    kind: str
    place: Place | None
    detail: str = ""
    at: int | None = None  # Other code that is involved.


@dataclass
class Result:
    name: str
    places: int = 0
    fates: Counter[Fate] = field(default_factory=Counter)  # Of the places that have no fault.
    faults: dict[str, list[str]] = field(default_factory=dict)  # The descriptions, by kind.
    seconds: float = 0

    @property
    def fault_count(self) -> int:
        return sum(map(len, self.faults.values()))


def row(name: str, cells: list[object]) -> str:
    return f"{name:<14}" + "".join(f"{cell:>12}" for cell in cells)


def heading() -> str:
    return row("corpus", ["places", *(fate.value for fate in Fate), "faults", "seconds"])


def summary(result: Result) -> str:
    fates = [result.fates[fate] for fate in Fate]
    return row(result.name, [result.places, *fates, result.fault_count, round(result.seconds)])


def details(result: Result, most: int | None) -> list[str]:
    lines = []
    for kind, faults in sorted(result.faults.items()):
        lines.append(f"  {kind}: {len(faults)}")
        lines += ["    " + fault.replace("\n", "\n      ") for fault in faults[:most]]
    return lines


def total(results: list[Result]) -> Result:
    whole = Result("total")
    for result in results:
        whole.places += result.places
        whole.fates += result.fates
        whole.seconds += result.seconds
        for kind, faults in result.faults.items():
            whole.faults.setdefault(kind, []).extend(faults)
    return whole
