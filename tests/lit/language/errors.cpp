// RUN: not umlaut-cxx -std=c++20 -ferror-limit=0 -I %S/Inputs -c %s -o %t.o 2> %t.err
// RUN: python3 %S/../Inputs/expect.py %s < %t.err && FileCheck %s < %t.err
#include "acme.h"
#pragma umlaut attribute acme::ping = acme::pong
#pragma umlaut attribute acme::pong = acme::ping
#pragma umlaut attribute acme::odd on lop = llvm::function::attribute::cold // error: did you mean 'loop'
#pragma umlaut attribute acme::ping = llvm::function::attribute::cold // error: redefinition
#pragma umlaut atribute acme::x = // error: unknown kind of definition 'atribute'
[[acme::ping]] void cycle() {} // error: a cycle
[[acme::intervall(1)]] void typo() {} // error: did you mean 'acme::interval'
[[acme::interval(1, 2)]] void count() {} // error: takes 2 arguments
[[acme::interval(1)]] int subject; // error: cannot stand on a variable
// CHECK: errors.cpp:[[@LINE+2]]:{{.*}}: error: the interval must be positive
// CHECK: acme.h:4:{{.*}}: note: in the definition of 'acme::interval'
template <int N> void checked(int n) { [[acme::interval(N)]] while (n--) {} } // error: the interval must be positive
template void checked<0>(int);
[[umlaut::check::that(sizeof(int) == 3, "an int has ", sizeof(int), " bytes")]]; // error: an int has 4 bytes

// CHECK: errors.cpp:[[@LINE+1]]:49: error: invalid inline IR
[[llvm::function::ir("%r = add $T0 %0, 1\n %s = ad $T0 %r, 1\n ret $R %s")]] int opcode(int); // error: expected instruction opcode
[[llvm::function::ir("ret $T1 %0")]] int type(int); // error: '$T1' names no parameter
[[llvm::function::ir("%r = add i32 %0, 1")]] int open(int); // error: must end in a terminator
[[llvm::function::ir(R"(%a = add i32 %0, 1
  %b = add i32 %c, 1 ; // error: does not dominate
  %c = add i32 %b, 1
  ret i32 %c)")]] int order(int);
[[umlaut::marker::loop, llvm::metadata::loop::unroll::count(umlaut::arg(0))]] void unroll(int);
[[umlaut::marker::argument(0), llvm::variable::annotation("x")]] void note(void *);
[[umlaut::marker::loop, llvm::function::metadata::named("x")]] void mismatched(); // error: cannot stand on a loop
[[umlaut::marker::decorator]] inline void decorator() { unroll(2); }
void *unknown();
void calls(int n) {
  opcode(n), type(n), open(n), order(n);
  unroll(2); // error: outside any loop
  decorator(); // error: outside any loop
  while (n--) unroll(n); // error: needs a constant
  while (n--) unroll(0); // error: not 0
  while (n--) { unroll(2);
    unroll(4); } // error: contradicts
  note(unknown()); // error: cannot tell which object
  auto *address = note; // error: its address is taken
  [[llvm::variable::linkage::internal]] int local = n; // error: applies to a global
  [[llvm::call::tail::must]] calls(local); // error: needs a statement of the form
}
struct base { [[llvm::function::convention::fastcc]] virtual void method(); }; // error: a virtual function
[[llvm::function::convention::fastcc]] void taken() {} // error: whose address is taken
auto *pointer = taken;
[[llvm::function::convention::ptx_kernel]] void foreign() {} // error: does not have
[[llvm::variable::linkage::internal, llvm::variable::visibility::hidden]] int hidden; // error: this one is local
[[llvm::variable::linkage::common]] int common = 1; // error: must have a zero initializer
[[llvm::module::flag(error, "twice", 1)]];
[[llvm::module::flag(error, "twice", 2)]]; // error: contradicts
[[llvm::module::flag(append, "list", 1)]]; // error: LLVM rejects
struct [[llvm::parameter::attribute::noundef]] wide { long a, b; };
void split(wide) {} // error: splits this parameter
