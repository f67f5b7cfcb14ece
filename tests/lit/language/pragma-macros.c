// The macros in a defined pragma are expanded in preprocessed output, which caches hash and later steps compile.
// RUN: flags="-I %S/Inputs -S -emit-llvm -o -"
// RUN: umlaut-cc -I %S/Inputs -E -DRATE=2 %s -o two.i && grep -x '#pragma v tune rate *= *2 *+ *1' two.i
// RUN: umlaut-cc $flags two.i | FileCheck %s
// RUN: umlaut-cc -I %S/Inputs -E -P -DRATE=2 %s | umlaut-cc $flags -x c - | FileCheck %s
// RUN: umlaut-cc -I %S/Inputs -save-temps -DRATE=2 -c %s && llvm-dis pragma-macros.bc -o - | FileCheck %s

// Clang's output does not show what `pop_macro` restores.
// RUN: not umlaut-cc $flags -DRATE=2 -DPOPPED %s 2>&1 | python3 %S/../Inputs/expect.py %s
#include "pragmas.h"
#pragma umlaut namespace w = v
#define MORE RATE + 1
#ifdef POPPED
#pragma push_macro("RATE")
#undef RATE
#define RATE 8
#pragma pop_macro("RATE")
#endif

void f(int n) {
  while (n--) {
#pragma v tune rate=MORE // error: cannot use the macro 'RATE', which '#pragma pop_macro' may have changed
  }
  while (n++) {
#pragma W tune fast
  }
}
// CHECK: !{!"v.tune", i32 3,
// CHECK: !{!"v.tune", i32 1, i32 7,
