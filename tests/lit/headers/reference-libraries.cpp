// A kernel in a shared library that hides its symbols sees the program's launch, and its pipes.
// RUN: umlaut-cxx -O2 -shared -fPIC -fvisibility=hidden -DLIBRARY %s -o %t.so
// RUN: umlaut-cxx -O2 -fvisibility=hidden %s %t.so -o %t && %t | FileCheck %s
#include <umlaut/device.hpp>
#include <umlaut/intel_fpga.hpp>

// A name that is hidden would be another type in each, and so another pipe.
class [[gnu::visibility("default")]] IdsName;
using Ids = umlaut::intel::pipe<IdsName, int>;

#ifdef LIBRARY
extern "C" [[umlaut::kernel, gnu::visibility("default")]] void report(int *ids) {
  int id = umlaut::global_id();
  ids[id] = id;
  Ids::write(7);
}
#else
extern "C" void report(int *);

// CHECK: ids: 0 1 2 3
// CHECK: pipe: 7
int main() {
  int ids[4] = {};
  umlaut::launch(2, 2, report, ids);
  bool success;
  __builtin_printf("ids: %d %d %d %d\npipe: %d\n", ids[0], ids[1], ids[2], ids[3], Ids::read(success));
}
#endif
