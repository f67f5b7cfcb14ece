// Clang shares the arguments of annotations by a hash that leaves out their types. Before clang 20, nothing else tells
// the instantiations of a template apart.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s
enum colour : short { red };
template <class T> [[llvm::function::metadata::named("zero", T(0))]] void zero() {}
template <class T> [[llvm::function::ir("%same = freeze $T0 %0\nret $R %same")]] T same(T);

// CHECK: freeze i1
// CHECK: freeze i16
// CHECK: freeze i3
// CHECK: freeze i5
// CHECK-DAG: !{i1 false}
// CHECK-DAG: !{i8 0}
// CHECK-DAG: !{i16 0}
// CHECK-DAG: !{i32 0}
void use(bool &b, colour &c, _BitInt(3) &three, _BitInt(5) &five) {
  b = same(b), c = same(c), three = same(three), five = same(five);
  zero<bool>(), zero<char>(), zero<short>(), zero<int>();
}
