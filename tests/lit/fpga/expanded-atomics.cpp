// An atomic operation that SPIR-V lacks becomes a loop, and the others stay atomic.
// RUN: printf '#!/bin/sh\ncp "$2" "$4"\n' > copy && chmod +x copy
// RUN: umlaut build %s --target fpga-intel --emit obj --tool llvm-spirv=./copy -o given.bc
// RUN: clang -w -S -emit-llvm -Xclang -disable-llvm-passes --target=spir64 given.bc -o - | FileCheck %s
// CHECK: cmpxchg
// CHECK: cmpxchg
// CHECK: atomicrmw add
extern "C" SYCL_EXTERNAL void update(unsigned *p) {
  __sync_fetch_and_nand(p, 1u), __sync_fetch_and_nand(p + 1, 2u), __sync_fetch_and_add(p + 2, 3u);
}
