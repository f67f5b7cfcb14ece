// RUN: umlaut-cxx -O2 -S -emit-llvm -o - %s | FileCheck %s
// RUN: umlaut-cxx -O2 -fno-unroll-loops -S -emit-llvm -o - %s | FileCheck %s
void work(int);
// CHECK-LABEL: @unrolled(
// CHECK-COUNT-4: call void @_Z4worki
// CHECK-NOT: call void @_Z4worki
extern "C" void unrolled() { [[llvm::metadata::loop::unroll::count(4)]] for (int i = 0; i < 4000; ++i) work(i); }
// CHECK-LABEL: @wide(
// CHECK: <32 x float>
extern "C" void wide(float *a, int n) { [[llvm::metadata::loop::vectorize::width(32)]] for (int i = 0; i < n; ++i) a[i] += 1; }
// CHECK-LABEL: @independent(
// CHECK-NOT: memcheck
// CHECK: <4 x float>
extern "C" void independent(float *a, const float *b, const int *to, int n) {
  [[llvm::metadata::access::group(umlaut::distinct("g")), llvm::metadata::loop::parallel_accesses(umlaut::distinct("g")),
    llvm::metadata::loop::vectorize::width(4)]]
  for (int i = 0; i < n; ++i) a[to[i]] += b[i];
}
