// RUN: . %S/../Inputs/release.sh
// RUN: for level in 0 2; do umlaut-cc -O$level -Wall -Wextra $(pick 22 '' -Wno-psabi) -Werror %s -o %t && %t || exit; done
// RUN: umlaut-cc -c %s -o %t.o && llvm-nm %t.o | FileCheck %s --implicit-check-not=' '
// CHECK: {{.* T main}}
typedef float wide __attribute__((vector_size(64)));
struct checked { int value; _Bool overflowed; };
[[llvm::function::intrinsic("llvm.ctlz")]] unsigned leading(unsigned, _Bool);
[[llvm::function::intrinsic("llvm.fabs")]] wide magnitude(wide v);
[[llvm::function::intrinsic("llvm.ssub.with.overflow")]] struct checked subtract(int, int);
[[llvm::function::intrinsic("llvm.donothing")]] void nothing(void);
[[llvm::function::ir("%r = mul i32 %0, 3\n ret i32 %r")]] static inline int triple(int n) { return n + n + n + 100; }
int main(int one, char **argv) {
  wide v = {-one};
  (void)argv, nothing();
  return !(leading(one, 1) == 31 && magnitude(v)[0] == 1 && subtract(-2147483647 - 1, one).overflowed && triple(one) == 3);
}
