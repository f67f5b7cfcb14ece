// A kernel builds its function object from its parameters. The optimiser shows what the body then sees.
// REQUIRES: clang-19-or-later
// BECAUSE: clang 18 emits the launchers in another order
// RUN: umlaut build %s --target spir --emit ir -o - | FileCheck %s
#include "Inputs/prefix/include/sycl/library.hpp"

// The constructor runs, and then `__init`: the element is at the offset, plus the 7 of the default.
// CHECK-LABEL: @_ZTS5Start(
// CHECK-SAME: %[[DATA:[^,]*]], ptr {{[^,]*}}, ptr {{[^,]*}}, ptr {{.*}} %[[OFFSET:[^,]*]])
// CHECK: %[[COUNT:.*]] = load i64, ptr %[[OFFSET]]
// CHECK: %[[FIRST:.*]] = getelementptr {{.*}} %[[DATA]], i64 %[[COUNT]]
// CHECK: %[[OWN:.*]] = getelementptr {{.*}} %[[FIRST]], i64 {{32|8}}
// CHECK: store i32 5, ptr addrspace(1) %[[OWN]]
class Start;
void start(sycl::accessor<int> out) { launch<Start>([=] { out[1] = 5; }); }

// `__finalize` comes last, also for a class that is local to the unit.
// CHECK-LABEL: @_ZTS8Finished(
// CHECK: store volatile i32 1
// CHECK: store volatile i32 2
// CHECK: store volatile i32 3
namespace {
struct __attribute__((sycl_special_class)) Log {
  volatile int *cell;
  void __init(volatile int *given) { cell = given, *cell = 1; }
  void __finalize() { *cell = 3; }
};
} // namespace
class Finished;
void finished() { launch<Finished>([log = Log()] { *log.cell = 2; }); }

// Each bit-field's parameter holds the bytes of its unit, as a host copies them.
// CHECK-LABEL: @_ZTS4Bits(
// CHECK-SAME: %{{[^,]*}}, i32 {{[^,]*}}, i32 {{[^,]*}} %[[HIGH:[^,]*]])
// CHECK: lshr i{{.*}}, 3
struct Bits {
  int *out;
  unsigned low : 3, high : 5;
  void operator()() const { *out = high; }
};
void bits(Bits body) { launch<Bits>(body); }
