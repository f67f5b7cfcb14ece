// `#pragma clang attribute` puts a directive or a defined attribute where clang would put one of its own.
// RUN: %ir -Wall -Werror %s | FileCheck %s
// RUN: not %ir -DWRONG %s 2>&1 | FileCheck %s --check-prefix=WRONG
#pragma umlaut attribute acme::width(n) = llvm::function::attribute::named("width", n)

#pragma clang attribute push([[acme::width(4)]], apply_to = function)
// CHECK: define {{.*}}@_Z5firstv() #[[WIDE:[0-9]+]]
void first() {}
#pragma clang attribute vendor.push([[llvm::variable::metadata::named("pushed")]], apply_to = variable(is_global))
int global;
// CHECK: define {{.*}}@_Z6secondv() #[[WIDE]]
void second() { int local = 0; (void)local; }
#pragma clang attribute pop
// CHECK: define {{.*}}@_Z5thirdv() #[[PLAIN:[0-9]+]]
void third() {}
#pragma clang attribute vendor.pop
int after;
// CHECK: attributes #[[WIDE]] = {{.*}}"width"="4"
// CHECK: attributes #[[PLAIN]] =
// CHECK-NOT: "width"

// RUN: %ir %s | grep '!pushed' | FileCheck %s --check-prefix=GLOBAL --implicit-check-not=pushed
// GLOBAL: @global = {{.*}}!pushed

#ifdef WRONG
// WRONG: :[[@LINE+1]]:{{.*}}did you mean 'llvm::function::attribute::cold'
#pragma clang attribute push([[llvm::function::attribute::clod]], apply_to = function)
#pragma clang attribute pop
#endif
