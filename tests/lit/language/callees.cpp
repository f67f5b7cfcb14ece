// RUN: umlaut-cxx -O2 -S -emit-llvm -o - %s | FileCheck %s --implicit-check-not='{{(call|invoke) [^@]*%[0-9a-z]+\(}}'
// RUN: for level in 0 2; do umlaut-cxx -O$level -g %s -o %t && %t || exit; done
#define TEST extern "C" [[gnu::noinline]]
static int twice(int n) { return 2 * n; }
inline int square(int n) { return n * n; }
TEST int fail(int n) { throw n; }
struct table { [[llvm::metadata::callees(twice, square)]] int (*op)(int); };
// CHECK-LABEL: @map(
// CHECK: mul nsw
TEST [[llvm::metadata::callees(twice, square)]] int map(int (*op)(int), int n) { return op(n); }
TEST int member(table *t, int n) { return t->op(n); }
TEST int parameter([[llvm::metadata::callees(twice)]] int (*op)(int), int n) { return op(n); }
// CHECK-LABEL: @unwinding(
// CHECK: invoke {{.*}}@fail(
TEST int unwinding(int (*op)(int), int n) {
  try { [[llvm::metadata::callees(fail, twice, square)]] return op(n) + 1; } catch (int thrown) { return -thrown; }
}
int (*volatile ops[])(int) = {twice, square, fail};
int main() {
  table t{ops[1]};
  return !(map(ops[0], 5) == 10 && map(ops[1], 5) == 25 && member(&t, 3) == 9 && parameter(ops[0], 4) == 8 &&
           unwinding(ops[2], 3) == -3 && unwinding(ops[1], 3) == 10);
}
