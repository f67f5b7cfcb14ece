// A convention that some caller would not follow is an error, and `strictfp` comes too late for plain arithmetic.
// RUN: not umlaut-cc --target=x86_64-linux-gnu -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK-DAG: :[[@LINE+1]]:{{.*}}error: {{.*}}whose address is taken
[[llvm::function::convention::preserve_allcc, gnu::constructor]] void start(void) {}
// CHECK-DAG: :[[@LINE+1]]:{{.*}}error: {{.*}}changes how '...' is passed
[[llvm::function::convention::win64cc]] int second(int n, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, n);
  return __builtin_va_arg(rest, int);
}
// CHECK-DAG: :[[@LINE+1]]:{{.*}}warning: {{.*}}FENV_ACCESS
[[llvm::function::attribute::strictfp]] double divide(double a, double b) { return a / b; }
