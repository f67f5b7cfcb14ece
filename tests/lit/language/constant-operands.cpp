// Clang leaves these constant expressions to run time.
// RUN: for flags in -O0 -O2 -fsanitize=undefined; do %ir $flags -g %s | python3 %S/../core/Inputs/loops.py | FileCheck %s --match-full-lines || exit; done
#include <algorithm>
#include <array>
[[umlaut::marker::loop, llvm::metadata::loop::named("tag", umlaut::arg(0))]] void set_tag(int);
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
constexpr int bits(int n) { int count = 0; for (; n > 1; n /= 2) ++count; return count; }
constexpr int table[] = {7, 8};
template <int N> [[umlaut::marker::decorator]] void fixed() { set_tag(factorial(N)); }
[[umlaut::marker::decorator]] inline void passed(int n) { set_tag(n + 1); }
struct guard { ~guard(); };
// CHECK: all: 24 5 8 2 9 6 7
extern "C" void all(int n) {
  guard needs_unwinding;
  while (n--) set_tag(factorial(4));
  while (n--) set_tag(bits(32));
  while (n--) set_tag(table[1]);
  while (n--) set_tag(std::min(2, 3));
  while (n--) set_tag(std::integral_constant<int, 9>());
  while (n--) fixed<3>();
  while (n--) passed(factorial(3));
}
