"""Takes one corpus through both compilers and all the checks."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import accounting, layout, places, regions, shape, subjects, tools
from .corpus import Corpus, preprocess
from .ir import Module, numbers_in
from .model import Place
from .report import Fate, Finding, Result

# Without its line markers a system header is ordinary code, in which these are errors.
LENIENT = ["-Wno-invalid-constexpr", "-Wno-c++11-narrowing"]
EMIT_IR = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-g", "-fdebug-compilation-dir=.",
           "-fno-discard-value-names", "-ferror-limit=0", "-fno-caret-diagnostics", "-o", "unit.ll"]
MOST_COMPILES = 10


@dataclass(frozen=True)
class Settings:
    folder: Path
    seed: int
    share: float
    umlaut_flags: list[str]


def stress(corpus: Corpus, settings: Settings) -> Result:
    started = time.monotonic()
    result = Result(corpus.name)
    try:
        Unit(corpus, settings, result).check()
    except tools.Failed as error:
        result.faults["cannot go on"] = [str(error)]
    result.seconds = time.monotonic() - started
    return result


class Unit:
    def __init__(self, corpus: Corpus, settings: Settings, result: Result) -> None:
        self.corpus = corpus
        self.result = result
        self.file = "unit.cpp" if corpus.cxx else "unit.c"
        self.flags = [flag for flag in corpus.flags if not flag.startswith("-I")] + LENIENT
        self.clang = tools.clang(corpus.cxx)
        self.umlaut = tools.umlaut(corpus.cxx, settings.umlaut_flags)

        # The file has one name in both folders, because the name of a lambda's type holds it.
        folder = settings.folder / corpus.name
        self.clangs_folder = folder / "clang"
        self.umlauts_folder = folder / "umlaut"
        for each in (self.clangs_folder, self.umlauts_folder):
            each.mkdir(parents=True, exist_ok=True)
            for stale in each.glob("messages-*.txt"):
                stale.unlink()

        source = preprocess(corpus, folder)
        (folder / self.file).write_text(source.text, "latin-1")
        self.outline = places.find(source, folder / self.file, self.flags, settings.seed)
        self.layout = layout.Layout(source.text, self.outline)
        chance = random.Random(settings.seed)
        self.marked = {place for place in self.outline.places if chance.random() < settings.share}
        self.faulty: set[tuple[str, Place | None]] = set()

    def check(self) -> None:
        # Where clang takes no attribute, there is no place.
        self.compile(self.clang + ["-w"], self.clangs_folder, layout.unknown_attribute, lambda *_: None)
        self.result.places = len(self.marked)
        log = self.compile(self.umlaut, self.umlauts_folder, layout.directive, self.refused)
        self.check_ir(self.reported(log))
        self.check_output()

    def compile(
        self,
        compiler: list[str],
        folder: Path,
        spell: Callable[[Place], str],
        refused: Callable[[Place, tools.Message], None],
    ) -> str:
        """Compiles to IR, taking out the directives that cause errors until none does. Returns the messages."""
        earlier: list[tools.Message] = []
        for attempt in range(MOST_COMPILES):
            (folder / self.file).write_text(self.layout.render(self.marked, spell), "latin-1")
            process = tools.attempt([*compiler, *self.flags, self.corpus.level, *EMIT_IR, self.file], folder)
            (folder / f"messages-{attempt}.txt").write_text(process.stderr, "latin-1")
            if process.returncode == 0:
                return process.stderr
            errors = tools.messages(process.stderr, self.file, "error")
            if errors == earlier:  # The wrong directives were blamed.
                break
            earlier = errors
            causes: dict[Place, tools.Message] = {}
            for error in errors:
                if place := self.layout.nearest(error.line, self.marked):
                    causes.setdefault(place, error)
            if not causes:
                break
            for place, error in causes.items():
                self.marked.remove(place)
                refused(place, error)
        raise tools.failure(process)

    def refused(self, place: Place, error: tools.Message) -> None:
        if place.limit:
            self.result.fates[Fate.LIMITED] += 1
        else:
            self.record(Finding("refused", place, f"line {error.line}: {error.text}"))

    def reported(self, log: str) -> set[Place]:
        reported = set()
        for warning in tools.messages(log, self.file, "warning"):
            if "[-Wumlaut" in warning.text:
                place = self.layout.place_on(warning.line)
                if place in self.marked and numbers_in(warning.text) <= {place.number}:
                    reported.add(place)
                else:
                    self.record(Finding("warning at another line", None, f"line {warning.line}: {warning.text}"))
        return reported

    def check_ir(self, reported: set[Place]) -> None:
        clangs = Module((self.clangs_folder / "unit.ll").read_text("latin-1"), self.layout)
        umlauts = Module((self.umlauts_folder / "unit.ll").read_text("latin-1"), self.layout)
        known = subjects.Subjects(self.outline)
        arrived = {self.outline.places[number] for number in umlauts.numbers()}
        findings = [
            *accounting.check(self.marked, arrived, reported, accounting.Emitted(clangs, umlauts, known)),
            *subjects.check(umlauts, known, arrived, reported),
            *regions.check(umlauts, self.outline, arrived, reported),
            *shape.check(clangs, umlauts),
        ]
        for finding in sorted(findings, key=lambda finding: finding.place.number if finding.place else -1):
            self.record(finding)
        for place in self.marked - {finding.place for finding in findings}:
            fate = Fate.ARRIVED if place in arrived else Fate.REPORTED if place in reported else Fate.NOT_EMITTED
            self.result.fates[fate] += 1

    def check_output(self) -> None:
        expected = self.printed([*self.clang, "-O0", "unit.ll"], self.clangs_folder)
        for level in ("-O0", "-O2"):
            try:
                found = self.printed([*self.umlaut, *self.flags, level, self.file], self.umlauts_folder)
            except tools.Failed as error:
                self.record(Finding("program fails", None, f"at {level}: {error}"))
                continue
            if found != expected:
                pairs = zip([*expected.split("\n"), "the end"], [*found.split("\n"), "the end"])
                clangs, umlauts = next(pair for pair in pairs if pair[0] != pair[1])
                self.record(Finding("prints otherwise", None, f"at {level}: {umlauts!r} in place of {clangs!r}"))

    def printed(self, build: list[str], folder: Path) -> str:
        tools.output([*build, "-w", "-o", "program", *self.corpus.libraries], folder)
        return tools.output(["./program", *self.corpus.arguments], folder, seconds=60)

    def record(self, finding: Finding) -> None:
        """A place counts once for each kind of fault, however often it is instantiated."""
        place = finding.place
        if place and (finding.kind, place) in self.faulty:
            return
        self.faulty.add((finding.kind, place))
        lines = []
        if place:
            what = f"{place.kind.name.lower()} stress.{place.number}"
            lines.append(f"{self.file}:{self.layout.line_of[place]}: {what}: {self.layout.excerpt(place.at)}")
        if finding.detail:
            lines.append(finding.detail[:300])
        if finding.at is not None:
            lines.append(f"at {self.file}:{self.layout.line_at(finding.at)}: {self.layout.excerpt(finding.at)}")
        self.result.faults.setdefault(finding.kind, []).append("\n".join(lines))
