"""Generates programs whose promises are true by construction, and as tight as they can be.

Each must print what it prints under plain clang without the directives, at -O0 and at -O2, and must not abort under
`--umlaut-check`. The generator knows that a promise is true because it runs the program as it writes it.

    python3 -m stress.promises --bin target/release --seed 1 --count 5000 --jobs 2
"""

from .harness import Difference, generate, run

__all__ = ["Difference", "generate", "run"]
