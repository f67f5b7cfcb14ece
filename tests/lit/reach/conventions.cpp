// A table of handlers with a convention, and guaranteed tail calls between different signatures.
// RUN: for flags in -O0 '-O2 -g' '-O1 --umlaut-check'; do umlaut-cxx -std=c++20 -Wall -Werror $flags %s -o %t && %t || exit; done
// RUN: for target in x86_64 aarch64; do umlaut-cxx --target=$target-linux-gnu -S -emit-llvm %s -o - | FileCheck %s || exit; done
// RUN: not umlaut-cxx -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
// RUN: not umlaut-cxx -DMIXED -c %s -o %t.o 2>&1 | grep 'conventions.cpp:.*error: cannot initialize'
// RUN: not umlaut-cxx --target=riscv64-linux-gnu -c %s -o %t.o 2>&1 | grep 'only for x86 and AArch64'
// RUN: printf '#define TAIL [[llvm::function::convention::tailcc]]\ntypedef int (*H TAIL)(int); TAIL int f(int n) { return n; }\
// RUN:   H table[] = {f}; int main(int n, char **w) { return table[n - 1](0); }' | umlaut-cc -xc - -Werror -o %t && %t
#define TAIL [[llvm::function::convention::tailcc]]
#define MUST [[llvm::call::tail::must]]
using Handler TAIL = long (*)(const char *code, long value, long rounds);
using Quick [[llvm::function::convention::fastcc]] = int (*)(int);
template <class T, int N> struct array { T all[N]; T operator[](int i) const { return all[i]; } };
TAIL long add(const char *, long, long);
TAIL long again(const char *, long, long);
constexpr array<Handler, 2> table{{add, again}};

// CHECK-NOT: {{preserve_|intel_ocl}}
// CHECK: musttail call tailcc {{.*}}i64 %
TAIL long next(const char *code, long value, long rounds, long, long, long, long, long, long) {
  auto handler = table[*code];
  MUST return handler(code + 1, value, rounds);
}
long add(const char *code, long value, long rounds) { MUST return next(code, value + 2, rounds, 0, 0, 0, 0, 0, 0); }
TAIL MUST long again(const char *code, long value, long rounds) {
  if (long left = rounds - 1; left > 0) return next(code - 2, value, left, 1, 2, 3, 4, 5, 6);
  return value;
}
struct pair { long first, second; };
TAIL pair make(long a, long b) { return {a, b}; }
TAIL pair twice(long a) { long own = a; MUST return make(own, own); }
TAIL void nothing(int, int) {}
TAIL void relay() { MUST return nothing(1, 2); }

// CHECK: call fastcc {{.*}}i32 %
// CHECK-NOT: {{preserve_|intel_ocl}}
[[llvm::function::convention::fastcc]] int negate(int n) { return -n; }
int through(Quick f) { return f(3); }

#ifdef WRONG
struct guard { ~guard(); };
TAIL long narrow(int);
TAIL int small(int, int);
TAIL long destroys() { guard own; MUST return narrow(1); } // error: a destructor
TAIL long converts() { MUST return small(1, 2); } // error: the function's own type
#endif
#ifdef MIXED
long (*plain)(const char *, long, long) = add;
#endif

const char program[] = {0, 1};
int main() { return relay(), add(program + 1, 0, 5000000) != 10000000 || through(negate) != -3 || twice(4).second != 4; }
