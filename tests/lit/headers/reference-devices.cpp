// RUN: . %S/../Inputs/release.sh
// RUN: build() { umlaut build %s --target $1 --emit ir -o -; }
// RUN: if needs 20; then build spirv | FileCheck %s --check-prefixes=CHECK,SPV --implicit-check-not=llvm.assume --implicit-check-not='i32 noundef undef'; fi
// RUN: build nvptx | FileCheck %s --implicit-check-not='i32 undef,'
// RUN: build amdgcn | FileCheck %s --check-prefixes=CHECK,AMD --implicit-check-not='i32 undef,'
// RUN: for level in -O0 -O2; do umlaut build %s --target $(spirv ,)nvptx,amdgcn -o %t$level -- $level || exit; done
#include <umlaut/device.hpp>

// Bytes without a value may move between lanes. Passed as `noundef`, they made LLVM take the branch in every lane.
struct Maybe {
  float value;
  int is_there;
  long more[2];
};
// CHECK-LABEL: define {{.*}} @unset(
// CHECK: br i1
extern "C" [[umlaut::kernel]] void unset(float *data) {
  auto i = umlaut::global_id();
  Maybe own;
  own.is_there = own.more[0] = own.more[1] = 0;
  if (i % 2) own.value = data[i], own.is_there = 1;
#ifdef __UMLAUT_SPIRV__
  Maybe first = umlaut::spirv::shuffle(own, 0);
#else
  Maybe first = umlaut::shuffle(own, 0);
#endif
  data[i] = first.is_there ? first.value : -1;
}

struct Padded {
  int index;
  double value;
};
// CHECK-LABEL: define {{.*}} @padded(
extern "C" [[umlaut::kernel]] void padded(double *data) {
  Padded own;
  own.index = umlaut::lane_id(), own.value = data[own.index];
  Padded other = umlaut::shuffle_xor(own, 1);
  data[own.index] = other.value + other.index;
}

// OpenCL and HSA may launch 100 work-items in groups of 64. That is two groups, and neither 64 nor 128 work-items.
// CHECK-LABEL: define {{.*}} @items(
// SPV: __spirv_BuiltInGlobalSize
// AMD-NOT: udiv
// CHECK: ret void
extern "C" [[umlaut::kernel]] void items(umlaut::size_t *out) { *out = umlaut::global_size(); }

// CHECK-LABEL: define {{.*}} @groups(
// AMD: [[LAST:%.*]] = add {{.*}}, -1
// AMD: [[GROUP:%.*]] = udiv i32 [[LAST]],
// AMD: add {{.*}} [[GROUP]], 1
extern "C" [[umlaut::kernel]] void groups(umlaut::size_t *out) { *out = umlaut::num_groups(); }
