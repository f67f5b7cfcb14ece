// The loop for a floating-point atomic reads its element as an integer, which the pointer's type must say.
// REQUIRES: spirv-val, clang-20-or-later
// RUN: for level in -O0 -O2; do umlaut build %s --target spirv -o %t.spv -- $level && spirv-val %t.spv || exit; done
#include <umlaut/device.hpp>

extern "C" [[umlaut::kernel]] void update(float *narrow, double *wide) {
  [[umlaut::shared]] float tile[8];
  umlaut::atomic_add(narrow + umlaut::global_id(0), 1.f);
  umlaut::atomic_min(wide + umlaut::global_id(0), 1.);
  umlaut::atomic_exchange(tile + umlaut::local_id(0), 1.f);
}
