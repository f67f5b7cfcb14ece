// Each way to give shared memory an initial value is an error, and nothing else is.
// RUN: . %S/../Inputs/release.sh
// RUN: for target in $(spirv) nvptx amdgcn; do \
// RUN:   umlaut build %s --target $target -o %t -- -Werror && \
// RUN:   not umlaut build %s --target $target -o %t -- -DBAD 2>&1 | FileCheck %s --implicit-check-not=error: || exit; \
// RUN: done
// RUN: not umlaut build - --target nvptx -o %t -- -DBAD <%s 2>&1 | grep -c '^<stdin>:.* error: shared' | grep -x 8
#include <new>
#include <umlaut/device.hpp>

#pragma umlaut attribute acme::tile = umlaut::shared
#define SHARED [[acme::tile]]
#define COUNTER(name) SHARED static int name = 0;
struct Idle { int value; Idle() {} explicit Idle(int value) : value(value) {} };
struct Zeroed { int value = 0; };

extern "C" [[umlaut::kernel]] void good(int *out) {
  SHARED int stored; stored = 1;
  int one [[umlaut::shared]], own = 2;
  [[umlaut::shared]] static Idle idle[2];
  [[umlaut::shared]] Idle placed;
  new (&placed) Idle(3);
  *out = stored + one + own + idle[1].value + placed.value;
}

#ifdef BAD
extern "C" [[umlaut::kernel]] void bad(int *out) {
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  [[umlaut::shared]] static int zero = 0;
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  [[umlaut::shared]] static int one = 1;
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  SHARED int local = out[1];
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  [[umlaut::shared]] float tile[4]{};
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  [[umlaut::shared]] Idle direct(5);
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: shared memory cannot have an initial value
  COUNTER(hidden)
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: {{.*}} this type's constructor gives it one
  [[umlaut::shared]] Zeroed single;
  // CHECK-DAG: values.cpp:[[@LINE+1]]:{{.*}} error: {{.*}} this type's constructor gives it one
  [[umlaut::shared]] Zeroed many[4];
  *out = zero + one + local + tile[1] + direct.value + hidden + single.value + many[2].value;
}
#endif
