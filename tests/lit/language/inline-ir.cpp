// RUN: . %S/../Inputs/release.sh
// RUN: for level in 0 2; do umlaut-cxx -std=c++20 -O$level -g -Wall -Wextra $(pick 22 '' -Wno-psabi) -Werror %s -o %t && %t || exit; done
// RUN: %ir $(pick 22 '' -Wno-psabi) %s | FileCheck %s --implicit-check-not=umlaut_
#include <cassert>
#define IR(text) [[llvm::function::ir(text)]]
template <class T, int N> using vec __attribute__((ext_vector_type(N))) = T;
template <class T> IR("%r = add nuw $T0 %0, %1 \n ret $R %r") T add(T, T);
template <class T> IR("%2 = icmp slt $T0 %0, %1\n ret $R %2") vec<bool, 16> below(T, T);
template <class T> IR("%r = select $T0 %0, $T1 %1, $T2 %2\n ret $R %r") T choose(vec<bool, 16>, T, T);
[[llvm::function::ir(R"(
  ; The sum of 1 to $T0 %0.
  %none = icmp eq i32 %0, 0
  br i1 %none, label %zero, label %loop
zero:
  ret i32 0
loop:
  %i = phi i32 [ %0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = sub i32 %i, 1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %end, label %loop
end:
  ret i32 %more)")]] int triangle(int);
IR("store i32 %1, ptr %0, !nontemporal !0\n ret void\n !0 = !{i32 1}") void stream(int &, int);
IR("declare i64 @strlen(ptr)\n @s = private constant [4 x i8] c\"$R!\\00\"\n %n = call i64 @strlen(ptr @s)\n ret i64 %n") long length();
struct pair { int a; float b; };
IR("%a = extractvalue $T0 %0, 0\n %b = sitofp i32 %a to float\n %r = insertvalue $R %0, float %b, 1\n ret $R %r") pair spread(pair);
struct large { long a, b, c; };
IR("%r = insertvalue $R %0, i64 %1, 2\n ret $R %r") large with(large, long);
IR("%slot = alloca $T0\n store $T0 %0, ptr %slot\n %r = load $R, ptr %slot\n ret $R %r") unsigned bits(float);
[[llvm::function::intrinsic("llvm.ctpop"), llvm::result::attribute::noundef, llvm::function::attribute::cold]] int ones(int);
[[llvm::function::ir("%r = fadd $T0 %0, %1\n ret $R %r"), llvm::instruction::flag::nnan]] float sum(float, float);
enum answer : bool { no, yes };
IR("%r = xor $T0 %0, true\n ret $R %r") answer opposite(answer);
int main(int one, char **) {
  assert(opposite(answer(one)) == no);
  // CHECK: add nuw i8
  // CHECK: add nuw <16 x i32>
  // CHECK: icmp slt <16 x i32>
  // CHECK: select <16 x i1>
  vec<int, 16> low = one, high = add(low, vec<int, 16>(add<char>(one, 1)));
  high[3] = 0;
  auto most = choose(below(low, high), high, low);
  assert(most[0] == 3 && most[3] == 1);
  assert((one > 0 && triangle(4 * one) == 10) && triangle(one - 1) == 0);
  // CHECK: store i32 {{.*}}!nontemporal
  int cell;
  stream(cell, 5);
  assert(cell == 5 && length() == 3 && spread({one, 0}).b == 1 && with({1, 2, 3}, one).c == 1 && bits(one) == 0x3f800000);
  // CHECK: call noundef i32 @llvm.ctpop.i32(i32 %{{.*}}) #
  // CHECK: fadd nnan nsz float
  [[llvm::instruction::flag::nsz]] return ones(one) + sum(one, -2);
}
