"""What all generated programs share."""

import dataclasses
import random

PRELUDE = r"""#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __UMLAUT__
#include <umlaut/cpu.hpp>
#define P(...) [[__VA_ARGS__]]
#else
#define P(...)
#endif
#define RESTRICT P(umlaut::pointee::restrict)
#define NOINLINE __attribute__((noinline))
template <class T, int N> using vec __attribute__((ext_vector_type(N))) = T;
static unsigned long digest;
static inline void see(unsigned long value) { digest = digest * 1000003 + value; }
// The value, as one that the optimiser does not know.
template <class T> static inline T hide(T value) { volatile T copy = value; return copy; }
// A program that goes wrong takes no other with it.
static void isolated(int number, void (*run)()) {
  if (pid_t child = fork()) {
    int status;
    waitpid(child, &status, 0);
    if (status) dprintf(1, "%d dies with status %d\n", number, status);
    return;
  }
  rlimit no_core{0, 0}, second{1, 1};
  setrlimit(RLIMIT_CORE, &no_core), setrlimit(RLIMIT_CPU, &second);
  run();
  dprintf(1, "%d %lu\n", number, digest);
  _exit(0);
}
"""


@dataclasses.dataclass(frozen=True)
class Program:
    """It passes its results to `see`."""

    declarations: list[str]
    body: list[str]

    def source(self) -> str:
        return "\n".join([*self.declarations, "void run() {", *self.body, "}\n"])


def promise(directives: list[str]) -> str:
    """A specifier that only umlaut sees."""
    return f"P({', '.join(directives)}) " if directives else ""


def maybe_inline(rng: random.Random) -> str:
    """Inlining shows the optimiser a false promise beside the values. A call makes it trust the promise."""
    return rng.choice(["NOINLINE ", "NOINLINE ", "static ", "inline "])


def maybe_hidden(rng: random.Random, text: str) -> str:
    return f"hide({text})" if rng.random() < 0.6 else text
