// Defined pragmas in templates, lambdas and constant expressions.
// RUN: %ir -I %S/Inputs -Wall -Wextra -Werror %s >out.ll && FileCheck %s <out.ll
// RUN: %S/../fpga/Inputs/facts.py <out.ll | FileCheck %s --check-prefix=LOOP --match-full-lines
#include "pragmas.h"

template <int A, int B> struct Sum { static constexpr int value = A + B; };

template <int N> void each(int *p) {
  const float period = 1.f / N;
  for (int i = 0; i < N; ++i) {
#pragma v if (N == 2) tune rate = Sum<N, 1>::value fast
#pragma v if (N != 2) tune rate = (int)(1 / period) twice
    p[i] = 0;
  }
}
// LOOP:      function _Z4eachILi2EEvPi
// LOOP-NEXT: loop {"v.tune", i32 3, i32 7, i1 false, ""}
// LOOP-NEXT: function _Z4eachILi4EEvPi
// LOOP-NEXT: loop {"v.tune", i32 4, i32 0, i1 true, ""}
template void each<2>(int *);
template void each<4>(int *);

constexpr int total(int n) {
  int sum = 0;
  for (int parts[] = {1, n}; int part : parts) {
#pragma v tune rate=5
#pragma v hold variable=parts
    sum += part;
  }
  return sum;
}
static_assert(total(2) == 3);
int (*escaped)(int) = total;
// LOOP-NEXT: function _Z5totali
// LOOP-NEXT: loop {"v.tune", i32 5, i32 0, i1 false, ""}

struct Buffer {
  char bytes[3];
  // CHECK-DAG: [ "v.hold"(ptr %bytes{{[0-9]*}}, i32 0, i64 24) ]
  // CHECK-DAG: [ "v.hold"(ptr %other, i32 0, i64 24) ]
  Buffer(const Buffer &other);
};
Buffer::Buffer(const Buffer &other) : bytes{1} {
#pragma v hold variable=bytes, other
}

// The pragma is the lambda's, and not the loop's.
// CHECK-DAG: define internal {{.*}}lambda{{.*}}clEv{{.*}} #[[LAMBDA:[0-9]+]]
// CHECK-DAG: attributes #[[LAMBDA]] = {{.*}} "v.tune"="6"
// LOOP-NEXT: function _Z6lambdai
// LOOP-NEXT: loop
void lambda(int n) {
  while (n--)
    [] {
#pragma v tune rate=6
    }();
}
