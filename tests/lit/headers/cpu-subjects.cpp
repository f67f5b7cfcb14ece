// Each name of cpu.hpp on each subject that it takes: the machine code changes as the manual says, or the user is told.
// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: umlaut-cxx --target=x86_64-linux-gnu -std=c++20 -O2 -S %s -o %t.s 2>&1 | python3 %S/../Inputs/expect.py %s && FileCheck %s < %t.s
// RUN: umlaut-cxx --target=x86_64-linux-gnu -std=c++20 -O2 -w --umlaut-disable=all -S %s -o - | FileCheck --check-prefix=OFF %s
#include <umlaut/cpu.hpp>
using namespace umlaut;
using four = simd<float, 4>;
#define TWICE(p) for (int i = 0; i < 4; ++i) (p)[i] += (p)[i]
#define APART(one, other) ((one) = 7, (other) = 2, (one))
struct aligned_field { aligned_ptr<float> p; float &operator[](int i) const { return p[i]; } };
struct marked_field { [[umlaut::aligned(16)]] float *p; long n; };
using own_aligned [[umlaut::aligned(16)]] = float *;
struct two { restrict_ptr<int> a, b; };
struct digit { [[umlaut::in_range(0, 10)]] int value; };
struct stream { streaming_ptr<int> p; };
extern "C" {
aligned_ptr<float> give_aligned(), aligned_global;
[[umlaut::aligned(16)]] float *give_marked();
[[umlaut::in_range(0, 10)]] int give_digit();
streaming_ptr<int> give_stream();
restrict_ptr<int> first_global, second_global;

// CHECK-LABEL: aligned_first:
// CHECK-NOT: movups
void aligned_first(aligned_ptr<float> p) { TWICE(p); }
void aligned_parameter([[umlaut::aligned(16)]] float *p) { TWICE(p); }
void aligned_set_parameter(aligned_ptr<float> p, float *other) { p = other; TWICE(p); }
void aligned_local(float *given) { aligned_ptr<float> p = given; TWICE(p); }
void aligned_marked_local(float *given) { [[umlaut::aligned(16)]] float *p = given; TWICE(p); }
void aligned_alias(float *given) { own_aligned p = given; TWICE(p); }
void aligned_result() { float *p = give_aligned(); TWICE(p); }
void aligned_marked_result() { float *p = give_marked(); TWICE(p); }
void aligned_in_global() { TWICE(aligned_global); }
void aligned_in_field(aligned_field &f) { TWICE(f.p); }
void aligned_in_value(marked_field f) { TWICE(f.p); }
void aligned_behind_accessor(aligned_field f) { TWICE(f); }

// CHECK-LABEL: restricted_parameter:
// CHECK: movl $7, %eax
int restricted_parameter(restrict_ptr<int> a, int *b) { return APART(*a, *b); }
// CHECK-LABEL: restricted_local:
// CHECK: movl $7, %eax
int restricted_local(int *given, int *b) { [[umlaut::restricted]] int *a = given; return APART(*a, *b); }
// CHECK-LABEL: restricted_field:
// CHECK: movl $7, %eax
int restricted_field(two &t) { return APART(*t.a, *t.b); }
// CHECK-LABEL: restricted_global:
// CHECK: movl $7, %eax
int restricted_global() { return APART(*first_global, *second_global); }

// CHECK-LABEL: range_first:
// CHECK-NOT: cmp
bool range_first([[umlaut::in_range(0, 10)]] int n) { return n < 10; }
bool range_result() { return give_digit() < 10; }
bool range_field(const digit &d) { return d.value < 10; }
bool range_in_value(digit d) { return d.value < 10; }
bool range_local(int given) { [[umlaut::in_range(0, 10)]] int n = given; return n < 10; }
// OFF-LABEL: range_class:
// OFF: cmp
// OFF: range_class_in_memory:
bool range_class(ranged<int, 0, 10> n) { return n < 10; }
bool range_class_in_memory(const ranged<int, 0, 10> *n) { return *n < 10; }

// CHECK-LABEL: readable_parameter:
// CHECK-NOT: {{j[a-z]+ }}
int readable_parameter(readable_ptr<int> p, bool on) { return on ? *p + 1 : 0; }

// CHECK-LABEL: streams:
// CHECK-COUNT-6: movnti
// CHECK: movntps
// CHECK: sfence
void streams(streaming_ptr<int> p, stream &s, int *q, long *r, four *wide, four value) {
  p[0] = 1, s.p[1] = 2, *give_stream() = 3;
  streaming_ptr<int> local = q;
  local[7] = 4;
  [[umlaut::streaming]] r[1] = 5;
  stream_store(r + 9, 6), stream_store(wide, value), stream_fence();
}
// CHECK-LABEL: no_stream:
// CHECK: addps
void no_stream(streaming_ptr<float> p) { for (int i = 0; i < 1024; ++i) p[i] += 1; } // warning: bypasses no cache
int no_load(const int *p) { return stream_load(p); } // warning: bypasses no cache

// CHECK-LABEL: fast_function:
// CHECK-NOT: {{addss|ucomiss}}
[[umlaut::fast_math]] float fast_function(float x) { return x + 0; }
float fast_statement(float x) { [[umlaut::no_signed_zeros]] return x + 0; }
bool fast_initialiser(float x) { [[umlaut::no_nans]] bool same = x == x; return same; }
// CHECK-LABEL: last:
void last() {}
}
