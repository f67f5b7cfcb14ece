// RUN: not %ir -I %S/Inputs %s 2>&1 | FileCheck %s
#include <acme.hpp>

void clear(int *data, int count) {
  // CHECK: refused.cpp:[[@LINE+1]]:{{.*}} error: {{.*}}the interval must be positive
  [[acme::interval(0)]] for (int i = 0; i < count; ++i) data[i] = 0;
}
