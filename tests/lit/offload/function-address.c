// Clang casts the address of a function wrongly for this target, which must not stop the lowering.
// REQUIRES: clang-22-or-later
// BECAUSE: `spirv64-intel` has had an address space for functions since then
// RUN: umlaut-cc --target=spirv64-intel -S -emit-llvm -Xclang -disable-llvm-passes %s -o - | FileCheck %s
int f(int);
[[llvm::function::attribute::cold]] void *address(void) { return (void *)f; }
// CHECK: addrspacecast (ptr addrspace(9) @f to
// CHECK: attributes {{.*}} cold
