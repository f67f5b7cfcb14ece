// Each fact of cpu.hpp changes the optimised code.
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut-cxx -O2 -Wall -Wextra -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK$(needs 19 echo ,NNEG)
#include <umlaut/cpu.hpp>

extern "C" {

struct Pair {
  umlaut::restrict_ptr<int> a, b;
};
// CHECK-LABEL: @restricted_fields(
// CHECK: ret i32 1
int restricted_fields(const Pair &pair) { return *pair.a = 1, *pair.b = 2, *pair.a; }

// CHECK-LABEL: @restricted_parameters(
// CHECK: ret i32 1
int restricted_parameters(umlaut::restrict_ptr<int> a, umlaut::restrict_ptr<int> b) { return *a = 1, *b = 2, *a; }

// CHECK-LABEL: @aligned_parameter(ptr {{.*}}align 32
// CHECK: ret i64 0
long aligned_parameter(umlaut::aligned_ptr<float, 32> p) { return long(p) % 32; }

struct Buffer {
  umlaut::aligned_ptr<float> data;
  float *loose;
};
// CHECK-LABEL: @aligned_field(
// CHECK: ret i64 0
long aligned_field(const Buffer &buffer) { return long(buffer.data) & 63; }

// The promise is about the local, not about what it is computed from.
// CHECK-LABEL: @aligned_local(
// CHECK-NOT: !align
// CHECK: ret
float *aligned_local(const Buffer &buffer) {
  umlaut::aligned_ptr<float> next = buffer.loose + 1;
  return next;
}

// CHECK-LABEL: @ranged_parameter(
// CHECK: ret i1 true
bool ranged_parameter(umlaut::ranged<int, -3, 10> value) { return value >= -3 && value < 10; }

// CHECK-LABEL: @ranged_quotient(
// CHECK: ret i32 0
int ranged_quotient(umlaut::ranged<int, 0, 10> value) { return value / 16; }

// CHECK-LABEL: @ranged_steps(
// CHECK: ret i32 343
int ranged_steps() {
  umlaut::ranged<int, 0, 10> value = 3;
  int first = value++, second = value--;
  return first * 100 + second * 10 + value;
}

// CHECK-LABEL: @ranged_in_memory(
// CHECK: icmp ult i64 {{.*}}, 1000
// NNEG: uitofp nneg
float ranged_in_memory(const umlaut::ranged<unsigned long, 0, 1000> *values) { return values[1]; }

// CHECK-LABEL: @ranged_to_the_top(
// CHECK: ret i1 true
bool ranged_to_the_top(umlaut::ranged<unsigned char, 1, 256> &high, umlaut::ranged<unsigned char, 0, 256> &any) {
  return ++any, high != 0;
}

// CHECK-LABEL: @streaming(
// CHECK: load i32, {{.*}} !nontemporal
// CHECK: store i32 {{.*}} !nontemporal
// CHECK: store i64 2, {{.*}} !nontemporal
// CHECK: sfence
void streaming(int *out, const int *in, umlaut::streaming_ptr<long> wide) {
  umlaut::stream_store(out, umlaut::stream_load(in));
  wide[1] = 2;
  umlaut::stream_fence();
}

[[umlaut::allocator("arena", 1)]] void *take(int tag, umlaut::size_t bytes);
[[umlaut::deallocator("arena")]] void give([[umlaut::freed]] void *);
// CHECK-LABEL: @unneeded_block(
// CHECK-NEXT: ret void
void unneeded_block() { give(take(0, 8)); }

// CHECK-LABEL: @scoped_fast_math(
// CHECK: fmul fast
// CHECK: fadd float
// CHECK: fsub nnan ninf
float scoped_fast_math(float a, float b) {
  [[umlaut::fast_math]] float product = a * b;
  float sum = product + a;
  [[umlaut::finite_math]] return sum - b;
}
}
