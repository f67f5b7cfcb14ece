// Clang's own messages quote the user's text, and what it says of a carrier is said once, in our words.
// RUN: not umlaut-cxx -Wall -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=annotate
// CHECK: clang-errors.cpp:[[@LINE+2]]:54: error: use of undeclared identifier 'unnamed'
// CHECK-NEXT: {{\[\[}}llvm::function::attribute::cold]] int f() { return unnamed; }
[[llvm::function::attribute::cold]] int f() { return unnamed; }
// CHECK: clang-errors.cpp:[[@LINE+1]]:{{.*}}: error: use of undeclared identifier 'size'
[[llvm::function::attribute::alignstack(size)]] void g() {}
// CHECK: clang-errors.cpp:[[@LINE+1]]:{{.*}}: error: the arguments of a directive must be constant expressions
void h(int n) { [[llvm::metadata::loop::unroll::count(n)]] while (n--) {} }
