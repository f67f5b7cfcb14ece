// A clause's copy of a global or of what a reference refers to takes no promise, and neither does a read of that copy.
// RUN: %ir -fopenmp -Werror %s | FileCheck %s --implicit-check-not='load i32{{.*}}!range' --implicit-check-not='load i{{.*}}!invariant.load'
// RUN: umlaut-cxx -std=c++20 -fopenmp -Werror -O1 --umlaut-check %s -o %t -Wl,-rpath,$(llvm-config --libdir) && %t
#define TEST extern "C" [[gnu::noinline, llvm::metadata::range(0, 10), llvm::metadata::invariant::load]]
int global = 100, out;
const int &large = *new int(100);
bool flag;
long (&row)[2] = *new long[1][2]{};

// CHECK-LABEL: @in_parallel(
// CHECK: load i32, ptr %arrayidx{{.*}}!range{{.*}}!invariant.load
TEST void in_parallel(int &number, const int *digits) {
#pragma omp parallel firstprivate(number, global, flag) num_threads(1)
  out = number = global = flag = digits[0];
}
// CHECK-LABEL: @in_task(
// CHECK: load i32, ptr %arrayidx{{.*}}!range{{.*}}!invariant.load
TEST void in_task(int &number, const int *digits) {
#pragma omp task firstprivate(number)
  out = number = digits[0];
#pragma omp taskwait
}
// CHECK-LABEL: @in_single(
TEST void in_single() {
#pragma omp single firstprivate(large, row)
  row[1] = 3, out = large + row[1];
}
// CHECK-LABEL: @in_loop(
TEST void in_loop() {
#pragma omp for firstprivate(large, row)
  for (int i = 0; i < 2; ++i) row[i] = 3, out = large + row[i];
}

int main() {
  static const int digits[] = {7};
  in_parallel(global, digits), in_task(global, digits), in_single(), in_loop();
  return out != 103;
}
