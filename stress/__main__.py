"""The command line. A kind of stress is a module with `add_options(parser)` and `run(options) -> int`."""

import argparse
import sys

from . import saturate

KINDS = {"saturate": saturate}
DEFAULT_KIND = "saturate"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev stress")
    commands = parser.add_subparsers(dest="kind")
    for name, kind in KINDS.items():
        kind.add_options(commands.add_parser(name, description=kind.__doc__))
    if not arguments or arguments[0] not in KINDS:
        arguments = [DEFAULT_KIND, *arguments]
    options = parser.parse_args(arguments)
    return KINDS[options.kind].run(options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
