// The two builtins.
// RUN: for level in "" -O0; do umlaut build %s --target fpga-intel --emit ir -o - -- $level -Wall -Wextra -Werror \
// RUN:   | %S/Inputs/facts.py | FileCheck %s --match-full-lines || exit; done
struct Point { int x; char y; };
enum Colour : short { red };
constexpr int burst = 1, cache = 2;

// CHECK-LABEL: function accesses
extern "C" SYCL_EXTERNAL int accesses(const int *p, Point *q) {
  // CHECK-NEXT: ptr {params:3}{cache-size:64}{anchor-id:-1}{target-anchor:0}{type:0}{cycle:0}
  int value = *__builtin_intel_fpga_mem(p, burst | cache, 64);
  // CHECK-NEXT: ptr {params:12}{cache-size:0}{anchor-id:1}{target-anchor:2}{type:3}{cycle:4}
  return value + __builtin_intel_fpga_mem(q, 12, 0, 1, 2, 3, 4)->x;
}

// CHECK-LABEL: function registers
extern "C" SYCL_EXTERNAL void registers(int &i, bool &b, Colour &c, float &x, double &y, int *&p, Point &point) {
  i = __builtin_intel_fpga_reg(i + 1);     // CHECK-NEXT: i32 __builtin_intel_fpga_reg
  b = __builtin_intel_fpga_reg(b);         // CHECK-NEXT: i1 __builtin_intel_fpga_reg
  c = __builtin_intel_fpga_reg(c);         // CHECK-NEXT: i16 __builtin_intel_fpga_reg
  x = __builtin_intel_fpga_reg(x);         // CHECK-NEXT: i32 __builtin_intel_fpga_reg
  y = __builtin_intel_fpga_reg(y);         // CHECK-NEXT: i64 __builtin_intel_fpga_reg
  p = __builtin_intel_fpga_reg(p);         // CHECK-NEXT: i64 __builtin_intel_fpga_reg
  point = __builtin_intel_fpga_reg(point); // CHECK-NEXT: ptr __builtin_intel_fpga_reg
}
