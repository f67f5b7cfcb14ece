// Attributes and metadata of LLVM's that clang has no spelling for.
#include <cstdio>

void f() { std::puts("f"); }
void g() { std::puts("g"); }

[[ using clang::attribute::generic :
     llvm::function::attribute::convergent,
     llvm::function::attribute::noduplicate,
     llvm::metadata::callees(f, g),
     llvm::metadata::loop::unroll::disable ]]
void kernel(void (*step)(), int n) { for (int i = 0; i < n; ++i) step(); }

int main(int argc, char **) { kernel(argc > 1 ? f : g, 2); }
