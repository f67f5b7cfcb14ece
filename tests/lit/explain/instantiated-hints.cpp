// Loops that were written in one place and are inlined into one function are judged each on its own.
// RUN: umlaut explain %s -- --target=x86_64-linux-gnu | FileCheck %s
// CHECK-DAG: loop in void scale<2>(int*, int): consumed (vectorized loop (vectorization width: 2,
// CHECK-DAG: loop in void scale<8>(int*, int): consumed (vectorized loop (vectorization width: 8,
template <int Width> void scale(int *p, int n) {
  [[llvm::metadata::loop::vectorize::width(Width)]] for (int i = 0; i < n; ++i) p[i] *= 3;
}
void both(int *p, int n) { scale<2>(p, n), scale<8>(p, n); }
