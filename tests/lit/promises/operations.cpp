// A flag lands on the operators of the source, at their own types. What is left off draws no warning.
// RUN: . %S/../Inputs/release.sh
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --check-prefixes=CHECK$(needs 21 echo ,SIGNS)
// RUN: for flag in -fsanitize=undefined -ftrapv; do umlaut-cxx -O2 -Werror $flag -c %s -o %t.o || exit; done
// RUN: for flags in -O0 -O2 "-O1 --umlaut-check"; do umlaut-cxx $flags %s -o %t && %t || exit; done
// The names by which it is found do not reach the output.
// RUN: umlaut-cxx -O0 -c -flto %s -o - | clang -x ir -S -emit-llvm - -o - | not grep idx.neg
#include <cassert>
#include <cstdarg>
#define FLAG llvm::instruction::flag
#define TEST extern "C" [[gnu::noinline]]
struct bits { unsigned low : 4, high : 4; };
struct two { float first, second; };

// CHECK-LABEL: @backwards(
// CHECK: %add = add nuw i64
// CHECK: %idx.neg = sub i64 0,
TEST int backwards(const int *end, unsigned long i) { [[FLAG::nuw]] return *(end - (i + 1)); }
// CHECK-LABEL: @distance(
// CHECK: %sub.ptr.sub = sub i64
TEST long distance(const int *from, const int *to) { [[FLAG::nuw]] return to - from; }
// CHECK-LABEL: @narrow(
// CHECK: %inc = add i8
TEST bool narrow(unsigned char c) { [[FLAG::nsw]] c++; return c > 127; }
// CHECK-LABEL: @field(
// CHECK: %bf.lshr = lshr i8
// CHECK: %div = sdiv exact i32
TEST int field(const bits *p) { [[FLAG::exact]] return p->high / 2; }
// CHECK-LABEL: @ranges(
// CHECK: = sub i32 %{{[0-9]+}}, 100
TEST int ranges(unsigned n) { [[FLAG::nuw]] switch (n) { case 100 ... 900: return 1; } return 0; }
// CHECK-LABEL: @variadic(
// CHECK: %fits_in_gp = icmp ule
// SIGNS: %cmp = icmp samesign sgt
TEST bool variadic(int n, ...) {
  va_list list;
  va_start(list, n);
#if __has_cpp_attribute(llvm::instruction::flag::samesign)
  [[FLAG::samesign]]
#endif
  bool is_more = va_arg(list, int) > n;
  va_end(list);
  return is_more;
}
// CHECK-LABEL: @lanes(
// CHECK: sub nuw <4 x i32> %{{.*}}, {{splat \(i32 1\)|<i32 1,}}
typedef unsigned four __attribute__((ext_vector_type(4)));
TEST unsigned lanes(four v) { [[FLAG::nuw]] v -= 1; return v.x; }
// CHECK-LABEL: @classes(
// CHECK: call float @llvm.fabs
// CHECK: fadd nnan ninf float
TEST float classes(float x) { [[FLAG::nnan, FLAG::ninf]] return __builtin_isinf_sign(x) + 1.f; }
TEST float first(two pair) { return pair.first; }
// CHECK-LABEL: @packed(
// CHECK: call float @first(<2 x float>
TEST float packed(two pair) { [[FLAG::nnan]] return first(pair); }
TEST int checked(int a, int b) { [[FLAG::nsw]] return a + b; }

int main(int one, char **) {
  int row[] = {10, 20, 30};
  bits b{15, 6};
  assert(backwards(row + 3, one) == 20 && distance(row + 2, row) == -2 && narrow(126 + one) && field(&b) == 3);
  assert(ranges(one) == 0 && variadic(one, 2) && lanes(5) == 4 && checked(one, 2) == 3);
  assert(classes(__builtin_inff()) == 2 && packed({1, __builtin_nanf("")}) == 1);
}
