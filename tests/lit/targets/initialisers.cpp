// No host runs a device's initialisers or destructors. They are evaluated, left out as host code, or reported.
// RUN: . %S/../Inputs/release.sh
// RUN: for target in $(spirv) spir nvptx amdgcn fpga-intel fpga-xilinx; do for level in -O0 -O2; do \
// RUN:   umlaut build %s --target $target --emit ir -o - -- $level -Werror \
// RUN:     | FileCheck %s --implicit-check-not=global_ctors --implicit-check-not=atexit || exit; \
// RUN: done; done
// RUN: for target in $(spirv) nvptx amdgcn; do \
// RUN:   not umlaut build %s --target $target -o %t -- -DBAD 2>%t.said && \
// RUN:   FileCheck %s --check-prefix=BAD <%t.said && test $(grep -c 'error: \|warning: ' %t.said) = 4 || exit; \
// RUN: done
// RUN: umlaut build %s --target nvptx -o - -- -DINLINE -O0 | grep '.global .* shared_by_units = 9;'
// RUN: for target in $(spirv) amdgcn; do umlaut build %s --target $target --emit ir -o - -- -DINLINE -O0 | grep '@shared_by_units = .* i32 9' || exit; done
// RUN: echo 'int get(); int table = get(); int read() { return table; }' >library.cpp
// RUN: umlaut build library.cpp --target nvptx -o %t 2>&1 | grep 'library.cpp:1:.* warning: this initialiser would never'
#include <umlaut/device.hpp>

int from_host();
static int square(int x) { return x * x; }
struct Squares {
  int of[200];
  Squares() { for (int i = 0; i < 200; ++i) of[i] = square(i); }
  ~Squares() {}
};

// CHECK-DAG: @base = {{.*}}global i32 49
// CHECK-DAG: @derived = {{.*}}global i32 50
// CHECK-DAG: @squares = {{.*}}[i32 0, i32 1, i32 4, i32 9, {{.*}}, i32 39601]
int base = square(7);
int derived = base + 1;
Squares squares;
// This one only reads what the kernel uses.
int for_host = from_host() + derived;

extern "C" [[umlaut::kernel]] void good(int *out) {
  static const int first = out[1];
  *out = derived + squares.of[first];
}

#ifdef INLINE
inline int shared_by_units = square(3);
extern "C" [[umlaut::kernel]] void read(int *out) { *out = shared_by_units; }
#endif

#ifdef BAD
struct Counted { int *count; ~Counted() { ++*count; } };
// BAD-DAG: initialisers.cpp:[[@LINE+1]]:{{.*}} error: this initialiser would never run on a device
int unknown = from_host();
// BAD-DAG: initialisers.cpp:[[@LINE+1]]:{{.*}} error: this destructor would never run on a device
Counted counted{&base};
[[clang::no_destroy]] Counted kept{&base};

extern "C" [[umlaut::kernel]] void bad(int *out) {
  // BAD-DAG: initialisers.cpp:[[@LINE+1]]:{{.*}} error: this destructor would never run on a device
  static const Counted local{out};
  // BAD-DAG: initialisers.cpp:[[@LINE+1]]:{{.*}} warning: each work-item may run the initialiser of this static
  static int next = out[1];
  *out = unknown + *counted.count + *kept.count + umlaut::atomic_add(&next, 1);
}
#endif
