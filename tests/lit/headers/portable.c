// The header that a library may copy is clean under each compiler, and its facts arrive.
// REQUIRES: gcc, g++
// RUN: cp "$(umlaut-cc --umlaut-include-dir)/umlaut/portable.h" . && grep -v '^//' %s > a.c
// RUN: for compiler in gcc clang umlaut-cc; do for language in '-xc -std=c99' '-xc -std=c2x' '-xc++ -std=c++11' '-xc++ -std=c++20'; do \
// RUN:   $compiler $language -O2 -Wall -Wextra -pedantic -Werror a.c -o a && ./a || exit; done; done
// RUN: for language in c c++; do clang -x$language --target=x86_64-pc-windows-msvc -U__clang__ -Wall -Wextra -pedantic -Werror \
// RUN:   -Wno-language-extension-token -Wno-unknown-pragmas -Wno-misleading-indentation -fsyntax-only a.c || exit; done
// RUN: clang --target=x86_64-pc-windows-msvc -U__clang__ -E a.c | grep -F '__declspec(restrict)'
// RUN: clang -U__clang__ -U__GNUC__ -E -P a.c | not grep '__\|pragma'
// RUN: gcc -E a.c | grep '#pragma GCC unroll 4'
// RUN: %ir a.c | FileCheck %s --check-prefixes=CHECK,OURS
// RUN: clang -O2 -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names a.c -o - | FileCheck %s
#include "portable.h"
#define FOUR 4
struct view { float *UMLAUT_RESTRICT_VIEW data; };
UMLAUT_CONST int twice(int n) { return 2 * n; }
UMLAUT_SPECULATABLE int half(int n) { return n / 2; }
UMLAUT_PURE int first(UMLAUT_NONNULL UMLAUT_READABLE(4, 4) const int *p) { return *p; }
UMLAUT_FRESH void *nothing(void) { return 0; }
UMLAUT_COLD UMLAUT(llvm::function::attribute::nosync, llvm::function::attribute::nofree) void rare(void) {}
// CHECK: define {{.*}}@add(ptr noalias {{.*}}align 4 %to
// OURS: fadd reassoc
// OURS: !unpredictable
// CHECK-DAG: !"llvm.loop.unroll.count", i32 4
// OURS-DAG: !"llvm.loop.parallel_accesses"
// CHECK-DAG: !"llvm.loop.vectorize.enable"
float add(UMLAUT_ALIGNED(4) float *UMLAUT_RESTRICT to, struct view from, int n) {
  float sum = 0;
  UMLAUT_UNROLL(FOUR) for (int i = 0; i < n; ++i) to[i] += from.data[i];
  UMLAUT_INDEPENDENT for (int i = 0; i < n; ++i) to[i] *= 2;
  UMLAUT_VECTORIZE UMLAUT_INDEPENDENT for (int i = 0; i < n; ++i) to[i] += 1;
  UMLAUT_REASSOCIATE for (int i = 0; i < n; ++i) sum += to[i];
  UMLAUT_UNPREDICTABLE if (sum < 0) sum = 0;
  return sum;
}
int main(void) {
  float to[2] = {1, 2}, from[2] = {3, 4};
  struct view view = {from};
  int two = 2;
  return add(to, view, twice(half(first(&two)))) != 22;
}
