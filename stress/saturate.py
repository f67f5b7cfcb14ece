"""Puts a numbered, harmless directive on every place in real code, and checks what umlaut makes of each."""

import argparse
import os
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from . import report, unit
from .corpus import CORPORA, NONE, Corpus

FEWEST_PLACES = 100_000


def add_options(parser: argparse.ArgumentParser) -> None:
    names = [corpus.name for corpus in CORPORA]
    parser.add_argument("--corpus", action="append", default=[], choices=names, metavar="NAME",
                        help=f"only this corpus; may be repeated: {', '.join(names)}")
    parser.add_argument("--file", action="append", default=[], type=Path,
                        help="only this C or C++ program, in place of a corpus; may be repeated")
    parser.add_argument("--seed", type=int, default=1, help="chooses each declaration's directive and its position")
    parser.add_argument("--share", type=float, default=1, help="the share of places to mark, such as 0.5")
    parser.add_argument("--umlaut-flags", type=shlex.split, default=[], metavar="FLAGS",
                        help="more flags for umlaut alone, as in --umlaut-flags='-a -b'")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the working files there")
    parser.add_argument("--show", type=int, metavar="N", help="print at most N faults of a kind for each corpus")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="how many corpora run at once")


def run(options: argparse.Namespace) -> int:
    chosen = [corpus for corpus in CORPORA if corpus.name in options.corpus]
    for file in options.file:
        chosen.append(Corpus(file.stem, file.resolve(), NONE, "-O0", ("-std=c++20",) if file.suffix == ".cpp" else ()))

    results = []
    print(report.heading(), flush=True)
    with tempfile.TemporaryDirectory(prefix="stress-") as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        settings = unit.Settings(folder, options.seed, options.share, options.umlaut_flags)
        for done in as_completed([pool.submit(unit.stress, corpus, settings) for corpus in chosen or CORPORA]):
            results.append(done.result())
            print(report.summary(results[-1]), *report.details(results[-1], options.show), sep="\n", flush=True)

    total = report.total(results)
    print(report.summary(total), *report.details(total, 0), sep="\n")
    if not chosen and options.share >= 1 and total.places < FEWEST_PLACES:
        print(f"stress: a full run must reach {FEWEST_PLACES:,} places", file=sys.stderr)
        return 1
    return 1 if total.faults else 0
