"""Puts a numbered, harmless directive on every place in real code, and checks what umlaut makes of each."""

import argparse
import sys

from . import saturate

parser = argparse.ArgumentParser(prog="./dev stress places", description=__doc__)
saturate.add_options(parser)
if __name__ == "__main__":
    sys.exit(saturate.run(parser.parse_args()))
