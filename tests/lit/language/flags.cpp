// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s
// RUN: umlaut-cxx -O2 -S -emit-llvm -o - %s | FileCheck %s --check-prefix=OPT
#define FLAG llvm::instruction::flag
extern "C" {
// CHECK-LABEL: @integers(
// CHECK: add nuw nsw i32
// CHECK: udiv exact i32
// CHECK: or disjoint i32
// CHECK: sub nuw i32 %{{.*}}, 1
// CHECK: mul i32
// CHECK: zext nneg i32
unsigned long integers(unsigned a, unsigned b) {
  [[FLAG::nuw, FLAG::nsw]] a += b;
  [[FLAG::exact]] unsigned c = a / b;
  [[FLAG::disjoint]] c |= b;
  [[FLAG::nuw]] c--;
  c *= a;
  [[FLAG::nneg]] return c;
}
// CHECK-LABEL: @largest(
// CHECK: fcmp nnan nsz ogt
// CHECK: phi nnan nsz float
// OPT-LABEL: @largest(
// OPT: <4 x float>
[[FLAG::nnan, FLAG::nsz]] float largest(const float *a, int n) {
  float most = 0;
  for (int i = 0; i < n; ++i) most = a[i] > most ? a[i] : most;
  return most;
}
// OPT-LABEL: @assigned(
// OPT: <4 x float>
[[FLAG::nnan, FLAG::nsz]] float assigned(const float *a, int n) {
  float most = 0;
  for (int i = 0; i < n; ++i) if (a[i] > most) most = a[i];
  return most;
}
// CHECK-LABEL: @scoped(
// CHECK: fadd fast float
// CHECK: fdiv float
float scoped(float a, float b) { [[FLAG::fast]] a += b; return a / b; }
}
