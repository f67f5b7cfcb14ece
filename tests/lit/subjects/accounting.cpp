// A directive whose carrier is removed on purpose is reported at its line, unless it is in dead code.
// RUN: umlaut-cxx -Werror -c %s -o %t.o
// RUN: for level in -O0 -O2; do umlaut-cxx $level --umlaut-lose=annotations -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s || exit; done
// With the marks gone too, the line table of a compile without directives is the evidence.
// RUN: umlaut-cxx --umlaut-lose=all --umlaut-audit -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
constexpr int key = 1;
#define ON [[llvm::metadata::named("on", key)]]
#define FUNCTION [[llvm::function::attribute::named("on", key)]]
[[llvm::variable::metadata::named("on", key)]] int global; // warning: has no effect
FUNCTION int declared(int); // warning: has no effect
FUNCTION int unused(int);
FUNCTION inline void never(ON int *p) { ON *p = 0; }
template <class T> FUNCTION void uninstantiated(T *p) { ON *p = 0; }
template <class T> FUNCTION void instantiated(T *p) { *p = 0; } // warning: has no effect

FUNCTION int defined( // warning: has no effect
    ON int *p) { // warning: has no effect
  ON int local = *p; // warning: has no effect
  ON *p = declared(local); // warning: has no effect
  [[llvm::metadata::loop::unroll::count(key + 1)]] while (*p) instantiated(p); // warning: has no effect
  if constexpr (false) { ON *p = 2; }
  if (false) { ON *p = 3; }
  ON return *p; // warning: has no effect
  ON *p = 4;
}
