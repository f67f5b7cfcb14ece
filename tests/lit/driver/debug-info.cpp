// Debug information and coverage describe the user's text: its checksum, lines and columns.
// RUN: umlaut-cxx -g -S -emit-llvm %s -o - | FileCheck %s -DSUM=$(md5sum < %s | cut -c1-32) -DHEADER=$(md5sum < %S/Inputs/tree/p.h | cut -c1-32)
// RUN: umlaut-cxx -fprofile-instr-generate -fcoverage-mapping %s -o app && ./app
// RUN: if [[ $UMLAUT_OWN_TOOLS ]]; then llvm-profdata merge default.profraw -o data && llvm-cov show app -instr-profile=data %s | FileCheck %s --check-prefix=COVERED; fi
#include "Inputs/tree/p.h"
int main() {
  int s = 0;
  [[llvm::metadata::loop::unroll::disable]] for (int i = 0; i < 3; ++i) s += twice(i); return s - 6;
}
// CHECK-DAG: !DIFile(filename: "{{.*}}debug-info.cpp", {{.*}}checksum: "[[SUM]]")
// CHECK-DAG: !DIFile(filename: "{{.*}}p.h", {{.*}}checksum: "[[HEADER]]")
// CHECK-DAG: !DILocation(line: [[@LINE-4]], column: 78,
// CHECK-DAG: !DILocation(line: [[@LINE-5]], column: 88,
// COVERED: {{^ *}}[[@LINE-7]]| 1| int s = 0;
// COVERED-NEXT: {{^ *}}[[@LINE-7]]| 4| {{.*}} for
