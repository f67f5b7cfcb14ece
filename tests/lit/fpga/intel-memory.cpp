// One annotation for each object, with its pieces in the fork's order.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
// RUN: umlaut build %s --target fpga-intel --emit ir -o - -- -fno-discard-value-names | grep 'var.annotation.p0.p1(ptr %all,'
struct Point { int x; char y; };

// Clang gives most of these a type that is no array.
// CHECK: global _ZL4rows {memory:DEFAULT}{sizeinfo:4,12,20}{pump:1}
[[intel::singlepump]] const int rows[12][20] = {{1}, {2}};
// CHECK-NEXT: global _ZL5dense {register:1}
[[intel::fpga_register]] const int dense[2] = {1, 2};
// CHECK-NEXT: global _ZL6halves {memory:DEFAULT}{sizeinfo:2,16}
[[intel::fpga_memory]] const short halves[16] = {1, 2, 3, 4, 5, 6, 7, 8};
// CHECK-NEXT: global _ZL6points {memory:DEFAULT}{sizeinfo:8,3,100}{numbanks:2}
[[intel::numbanks(2)]] const Point points[3][100] = {{{1, 2}}};
// CHECK-NEXT: global _ZL6sparse {memory:MLAB}{sizeinfo:4,100}
[[intel::fpga_memory("MLAB")]] const int sparse[100] = {1, 2};
// CHECK-NEXT: global _ZZ7globalsE4kept {memory:DEFAULT}{sizeinfo:8,40}{bankwidth:8}
extern "C" SYCL_EXTERNAL long globals(int i) {
  [[intel::bankwidth(8)]] static const long kept[40] = {1};
  return rows[i][i] + dense[i] + halves[i] + points[i][i].x + sparse[i] + kept[i];
}

// CHECK-LABEL: function _Z9dependentIdLi8EEvv
// CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:8,8}{numbanks:4}{bank_bits:8,9}
template <class T, int N> void dependent() { [[maybe_unused, intel::numbanks(N / 2), intel::bank_bits(N, N + 1)]] T a[N]; }

template <int Banks> struct Buffer {
  [[intel::fpga_register]] int count;
  [[intel::numbanks(Banks)]] float data[4][2];
  [[intel::doublepump]] Point point;
};
union Either {
  long wide;
  [[intel::fpga_memory]] char narrow[5];
};
// CHECK-LABEL: function fields
extern "C" SYCL_EXTERNAL void fields(Buffer<2> &buffer, Either &either, int i) {
  buffer.count = 1;      // CHECK-NEXT: ptr {register:1}
  buffer.data[i][i] = 1; // CHECK-NEXT: ptr {memory:DEFAULT}{sizeinfo:4,4,2}{numbanks:2}
  buffer.point.x = 1;    // CHECK-NEXT: ptr {memory:DEFAULT}{sizeinfo:8}{pump:2}
  buffer.count = 2;      // CHECK-NEXT: ptr {register:1}
  either.narrow[i] = 1;  // CHECK-NEXT: ptr {memory:DEFAULT}{sizeinfo:1,5}
  // CHECK-NEXT: ptr {memory:DEFAULT}{sizeinfo:4,4,2}{numbanks:2}
  // CHECK-NEXT: subscript G1
  [[intel::ivdep(buffer.data)]] while (i--) buffer.data[i][0] = 0;
}

#pragma clang diagnostic ignored "-Wunused-variable"
// CHECK-LABEL: function locals
extern "C" SYCL_EXTERNAL void locals() {
  dependent<double, 8>();
  [[intel::fpga_register]] int held[2];       // CHECK-NEXT: var {register:1}
  [[intel::fpga_memory]] int scalar;          // CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:4}
  [[intel::fpga_memory]] Point structs[3];    // CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:8,3}
  [[intel::bank_bits(5, 4)]] int implied[64]; // CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:4,64}{numbanks:4}{bank_bits:5,4}
  [[intel::private_copies(4)]] bool one[2], other[3];
  // CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:1,2}{private_copies:4}
  // CHECK-NEXT: var {memory:DEFAULT}{sizeinfo:1,3}{private_copies:4}
  [[intel::force_pow2_depth(false), intel::simple_dual_port, intel::merge("name", "width"), intel::max_replicates(3)]]
  [[intel::bank_bits(2), intel::numbanks(2), intel::private_copies(0), intel::bankwidth(8), intel::singlepump]]
  [[intel::fpga_memory("BLOCK_RAM"), intel::bankwidth(8)]] int all[2][3][4];
  // CHECK-NEXT: var {memory:BLOCK_RAM}{sizeinfo:4,2,3,4}{pump:1}{bankwidth:8}{private_copies:0}{numbanks:2}{bank_bits:2}{max_replicates:3}{merge:name:width}{simple_dual_port:1}{force_pow2_depth:0}
}
