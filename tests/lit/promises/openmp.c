// OpenMP's own arithmetic has the names that the user's has, and takes no promise.
// RUN: %ir -x c -std=c17 -fopenmp -Werror %s > %t.ll
// RUN: FileCheck %s < %t.ll --implicit-check-not='{{(add|sub|mul) nuw}}' --implicit-check-not='!range'
#define NUW [[llvm::instruction::flag::nuw]]
// CHECK: mul nuw i32 %{{.*}}, 3
void scale(unsigned *a, int from, int to, int step) {
  NUW {
#pragma omp parallel for collapse(2)
    for (int i = from; i < to; i += step)
      for (int j = to; j > from; --j) a[i] *= 3u;
  }
}
// The partial sums are added by an operation that the source does not have.
// CHECK: add nuw i32
unsigned sum(const unsigned *a, int n) {
  unsigned total = 0;
  NUW {
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; ++i) total += a[i];
  }
  return total;
}
// A shared local is still a local, and so is no load of the region.
// CHECK: load i32, ptr %arrayidx{{.*}}!range
void shared(int *a, int offset) {
  [[llvm::metadata::range(0, 10)]] {
#pragma omp parallel
    a[1] = a[0] + offset;
  }
}
