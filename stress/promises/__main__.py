"""The command line. Exits with 1 if any program differs."""

import argparse
import collections
import os
import pathlib
import sys

from .harness import FAMILIES, generate, run, unit


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m stress.promises", description=sys.modules[__package__].__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000, help="how many programs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--bin", type=pathlib.Path, help="the folder of umlaut-cxx, if that is not on PATH")
    parser.add_argument("--show", type=int, metavar="NUMBER", help="print the source of one program, and run nothing")
    arguments = parser.parse_args()
    if arguments.show is not None:
        print(unit([generate(arguments.seed, arguments.show)]))
        return 0

    differences = run(arguments.seed, arguments.count, arguments.jobs, arguments.bin)
    for difference in differences:
        print(difference)
    numbers = {(difference.family, difference.number) for difference in differences}
    by_family = collections.Counter(family for family, _ in numbers)
    print(f"{arguments.count} programs of {len(FAMILIES)} families, {len(numbers)} with a difference")
    for family, count in sorted(by_family.items()):
        print(f"  {family}: {count}")
    return int(bool(differences))


sys.exit(main())
