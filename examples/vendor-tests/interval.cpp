// RUN: %ir -I %S/Inputs %s | FileCheck %s
#include <acme.hpp>

void clear(int *data, int count) {
  // CHECK: br label {{.*}} !llvm.loop
  // CHECK: !{!"acme.loop.interval", i32 2}
  [[acme::interval(2)]] for (int i = 0; i < count; ++i) data[i] = 0;
}
