// Each promise is tested kept, with no argument, and broken, with its name.
// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: umlaut-cxx --umlaut-check -std=c++20 -O2 -Wall -Wextra -Werror %s -o %t && %t
// RUN: umlaut-cxx --umlaut-check -std=c++20 -O0 -g %s -o %t0 && %t0
// RUN: cases=$(sed -n 's/^  CASE(\([a-z_]*\),.*/\1/p' %s)
// RUN: for program in %t %t0; do for name in $cases; do echo "$name"; not --crash $program $name 2>&1 || exit; done | FileCheck %s || exit; done
// RUN: umlaut-cxx -std=c++20 -O2 -S -emit-llvm %s -o - | not grep abort
#include <cmath>
#include <cstring>
#define P llvm::parameter::attribute
#define FLAG llvm::instruction::flag
typedef int four __attribute__((vector_size(16)));
int one() { return 1; }
int two() { return 2; }
// CHECK: promises.cpp:[[@LINE+1]]:{{[0-9]+}}: error: 'llvm::parameter::attribute::range(-5, 10)' does not hold: the value is -6
int parameter([[P::range(-5, 10)]] int n) { return n; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}range(0, 200)' does not hold: the value is 200
[[llvm::result::attribute::range(0, 200)]] unsigned char result(int n) { return n; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}range(0, 2, 8, 10)' does not hold: the value is 5
struct cell { [[llvm::metadata::range(0, 2, 8, 10)]] int value; };
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}range(0, 4)' does not hold: the value is 7
int lanes([[P::range(0, 4)]] four v) { return v[0]; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}nonnull' does not hold: the value is 0x0
extern "C" void *null_to_library([[P::nonnull]] void *) __asm__("identity");
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}nonnull' does not hold: the value is 0x0
int *loaded(int **p) { [[llvm::metadata::nonnull]] return *p; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}align(16)' does not hold: the value is 0x{{[0-9a-f]*4$}}
int *aligned([[P::align(16)]] int *p) { return p; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}nofpclass(nan pinf)' does not hold: the value is inf
float classes([[P::nofpclass(nan pinf)]] float x) { return x; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}callees(one)' does not hold: the value is 0x
int called(int (*f)()) { [[llvm::metadata::callees(one)]] return f(); }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}noreturn' does not hold{{$}}
[[llvm::function::attribute::noreturn]] void leave(bool returns) { if (!returns) throw 1; }
// CHECK: promises.cpp:[[@LINE+2]]:{{.*}}nuw' does not hold: the operands are 4294967295 and 1
// CHECK: promises.cpp:[[@LINE+2]]:{{.*}}nuw' does not hold: the operands are 0 and 1
unsigned next(unsigned n) { [[FLAG::nuw]] return n + 1; }
unsigned previous(unsigned n) { [[FLAG::nuw]] n--; return n; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}nsw' does not hold: the operands are -2147483648 and 2
int doubled(int n) { [[FLAG::nsw]] return n * 2; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}exact' does not hold: the operands are 7 and 2
int halved(int n) { [[FLAG::exact]] return n / 2; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}nnan' does not hold: the value is {{-?}}nan
double ratio(double a, double b) { [[FLAG::nnan]] return a / b; }
// CHECK: promises.cpp:[[@LINE+1]]:{{.*}}ninf' does not hold: the value is inf
bool positive(float x) { [[FLAG::ninf]] return x > 0; }
asm(".text\nidentity: mov %rdi, %rax\nret");
volatile long sink;
int main(int count, char **words) {
  alignas(16) int row[4] = {}, *pointers[2] = {row, nullptr};
#define CASE(name, expression) { const int bad = count > 1 && !strcmp(words[1], #name); sink = (long)(expression); }
  CASE(parameter, parameter(-5 - bad))
  CASE(result, result(199 + bad))
  CASE(field, cell{9 - 4 * bad}.value + 0)
  CASE(lanes, lanes(four{0, 1, 2 + 5 * bad, 3}))
  CASE(prototype, null_to_library(pointers[bad]))
  CASE(loaded, loaded(pointers + bad))
  CASE(aligned, aligned(row + bad))
  CASE(classes, classes(bad ? INFINITY : -INFINITY) < 0)
  CASE(callees, called(bad ? two : one))
  CASE(noreturn, [&] { try { leave(bad); } catch (int) {} return 0; }())
  CASE(next, next(~0u - 1 + bad))
  CASE(previous, previous(1 - bad))
  CASE(doubled, doubled(bad ? -2147483647 - 1 : -5))
  CASE(halved, halved(6 + bad))
  CASE(ratio, ratio(0, 1 - bad) < 1)
  CASE(positive, positive(bad ? INFINITY : 1))
}
