// A load or a store with a cache control still accesses its object, even if that is a field.
// REQUIRES: clang-20-or-later
// BECAUSE: LLVM has had its back end for SPIR-V since then
// RUN: umlaut build %s --target spirv --emit ir -o - | FileCheck %s
#include <umlaut/device.hpp>

using namespace umlaut::spirv;
struct Cell { int value; };

// CHECK-LABEL: @stored(
// CHECK: store i32 2,
// CHECK: [[VALUE:%.*]] = load i32
// CHECK: store i32 [[VALUE]],
extern "C" [[umlaut::kernel]] void stored(Cell *cell, int *out) {
  cell->value = 1;
  store<store_cache::streaming>(&cell->value, 2);
  *out = cell->value;
}

// CHECK-LABEL: @loaded(
// CHECK: store i32 1,
// CHECK: load i32
// CHECK: store i32 2,
extern "C" [[umlaut::kernel]] void loaded(Cell *cell, int *out) {
  cell->value = 1;
  int seen = load<load_cache::streaming>(&cell->value);
  cell->value = 2;
  *out = seen;
}
