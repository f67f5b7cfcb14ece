// A promise reaches the user's code in the body of a construct, and none of what clang makes up around that.
// REQUIRES: clang-19-or-later
// BECAUSE: OpenMP's `reverse` and `interchange` came then
// RUN: for flags in "" "-O1 -Xclang -disable-llvm-passes"; do \
// RUN:   %ir -fopenmp -fopenmp-version=60 -Werror -Wno-vla $flags %s | \
// RUN:   FileCheck %s --implicit-check-not='{{(add|sub|mul) nuw nsw}}' --implicit-check-not=samesign || exit; \
// RUN: done
// RUN: %ir -fopenmp -fopenmp-enable-irbuilder -Werror -DBUILDER %s | FileCheck %s --check-prefix=BUILDER --implicit-check-not='!invariant.load'
// RUN: umlaut explain %s -- -fopenmp -Werror -DLEFT_OFF | FileCheck %s --check-prefix=EXPLAIN
// RUN: umlaut-cxx -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu --offload-host-only -DOFFLOAD -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=OFFLOAD
#define PROMISE [[llvm::instruction::flag::nuw]]
#if __has_cpp_attribute(llvm::instruction::flag::samesign)
#define BOTH [[llvm::instruction::flag::nuw, llvm::instruction::flag::samesign]]
#else
#define BOTH [[llvm::instruction::flag::nuw]]
#endif
#define OMP(...) _Pragma(#__VA_ARGS__)
#define LOOP(factor) for (int i = -5; i < n + 1; ++i) data[i] *= factor;

#ifdef BUILDER
// BUILDER: load i32, ptr %arrayidx{{.*}}!invariant.load
// BUILDER: mul nuw nsw i32 %{{.*}}, 3
[[llvm::metadata::invariant::load]] PROMISE int built(const int *data, int n) {
  int own[2] = {};
  OMP(omp parallel) own[1] = data[n] * 3, own[0] = own[1];
  return n;
}
#elif defined LEFT_OFF
// EXPLAIN: nowhere in conditional({{.*}}lost
// EXPLAIN-NEXT: left off: it may be OpenMP's own code
PROMISE void conditional(int *data, int n) {
  int last;
  OMP(omp parallel for lastprivate(conditional : last))
  for (int i = 0; i < n; ++i)
    if (data[i]) last = data[i] * 3;
}
// EXPLAIN-COUNT-4: left off: OpenMP runs a construct as another function
void restricted(int *all, int n) {
  [[umlaut::pointee::restrict]] int *data = all;
  OMP(omp parallel for) LOOP(3)
  [[umlaut::pointee::restrict]] int *copied = all - 6;
  OMP(omp parallel firstprivate(copied) num_threads(1)) *copied = 1;
  [[umlaut::pointee::restrict]] int *in_task = all - 7;
  OMP(omp task) *in_task = 1;
  [[umlaut::pointee::restrict]] int *shared = all - 8;
  OMP(omp task shared(shared)) *shared = 1;
  OMP(omp taskwait)
}
#elif defined OFFLOAD
// OFFLOAD: :[[@LINE+2]]:{{.*}}warning: {{.*}}does not reach into a 'target' that is offloaded
void offloaded(int *data) {
  PROMISE { OMP(omp target map(data[0 : 1])) *data *= 3; }
}
#else
// CHECK: mul nuw nsw i32 %{{.*}}, 101
void inside_task(int *data, int n) { OMP(omp task) PROMISE *data = n * 101; }
// CHECK: mul nuw nsw i32 %{{.*}}, 102
PROMISE void around_task(int *data, int n) { OMP(omp task) *data = n * 102; }
// CHECK: mul nuw nsw i32 %{{.*}}, 103
void inside_taskloop(int *data, int n) { OMP(omp taskloop) for (int i = -5; i < n + 1; ++i) PROMISE data[i] = n * 103; }
// CHECK: mul nuw nsw i32 %{{.*}}, 104
BOTH void around_taskloop(int *data, int n) { OMP(omp taskloop) for (int i = -5; i < n + 1; ++i) data[i] = n * 104; }
// CHECK: mul nuw nsw i32 %{{.*}}, 105
void around_target(int *data) { PROMISE { OMP(omp target map(data[0 : 1])) *data *= 105; } }
// CHECK: mul nuw nsw i32 %{{.*}}, 106
BOTH void target_loop(int *data, int n) { OMP(omp target teams distribute parallel for map(data[0 : 1])) LOOP(106) }
// CHECK: mul nuw nsw i32 %{{.*}}, 107
BOTH void tiled(int *data, int n) { OMP(omp tile sizes(4, 4)) for (int j = n; j > -9; j -= 2) LOOP(107) }
// CHECK: mul nuw nsw i32 %{{.*}}, 108
BOTH void unrolled(int *data, int n) { OMP(omp parallel for) OMP(omp unroll partial(4)) LOOP(108) }
// CHECK: mul nuw nsw i32 %{{.*}}, 109
BOTH void reversed(int *data, int n) { OMP(omp reverse) LOOP(109) }
// CHECK: mul nuw nsw i32 %{{.*}}, 110
BOTH void interchanged(int *data, int n) { OMP(omp interchange) for (int j = n; j > -9; j -= 2) LOOP(110) }
// CHECK: mul nuw nsw i32 %{{.*}}, 111
BOTH void chained(int *data, int n) { OMP(omp for) OMP(omp tile sizes(4)) OMP(omp unroll partial(2)) OMP(omp reverse) LOOP(111) }
// CHECK: mul nuw nsw i32 %{{.*}}, 112
// CHECK: mul nuw nsw i32 %{{.*}}, 113
PROMISE int with_array(int *data, int n) {
  OMP(omp simd) LOOP(112)
  int array[n];
  array[0] = n * 113;
  return array[0];
}
#endif
