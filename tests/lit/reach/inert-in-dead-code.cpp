// Clang leaves out a function that only dead code calls, so nothing in it draws a warning.
// RUN: umlaut-cxx -O2 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
inline void step(int &n) { ++n; }
inline void dead(int &n) { [[llvm::metadata::annotation("dead")]] step(n); }
template <int> void either(int &n) { [[llvm::metadata::annotation("either")]] step(n); } // warning: lands only on a call

void f(int &n) {
  [[llvm::metadata::annotation("jump")]] if (true) {
    [[llvm::metadata::annotation("return")]] return either<1>(++n);
  }
  dead(n), either<0>(n);
}
