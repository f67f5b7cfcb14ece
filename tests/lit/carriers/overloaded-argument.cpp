// An argument that names several functions is an error at its line. Each release of clang has its own words for it.
// RUN: not umlaut-cxx -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=__umlaut
void overloaded(int), overloaded(char);
// CHECK: overloaded-argument.cpp:[[@LINE+1]]:{{.*}} error: {{.*(must be constant|overloaded function)}}
void named(void (*f)(int)) { [[llvm::metadata::callees(overloaded)]] f(0); }
