// RUN: %ir %s | FileCheck %s --implicit-check-not=annotation --implicit-check-not=umlaut_
// RUN: umlaut-cxx -O0 -Wall -Wextra -Werror %s -o %t && %t
// RUN: umlaut-cxx -O2 -g -Wall -Wextra -Werror %s -o %t && %t
extern "C" {
void f() {}
void g() {}
[[ using clang::attribute::generic :
     llvm::function::attribute::inaccessiblememonly,
     llvm::function::attribute::builtin,
     llvm::function::attribute::convergent,
     llvm::function::attribute::noduplicate,
     llvm::function::attribute::alignstack(4),
     llvm::metadata::callees(f, g),
     llvm::metadata::loop::distribute::enable ]]
void kernel(void (*step)(), int n) { for (int i = 0; i < n; ++i) step(); }
}
int main() { kernel(g, 5); }
// CHECK: Attrs: convergent mustprogress noduplicate memory(inaccessiblemem: readwrite) alignstack(4)
// CHECK-NEXT: define {{.*}} @kernel(
// CHECK: call void %{{.*}}, !callees [[CALLEES:![0-9]+]]
// CHECK: br {{.*}} !llvm.loop [[LOOP:![0-9]+]]
// CHECK: call void @kernel({{.*}}) [[CALL:#[0-9]+]]
// CHECK: attributes [[CALL]] = { builtin }
// CHECK: [[CALLEES]] = !{ptr @f, ptr @g}
// CHECK: [[LOOP]] = distinct !{[[LOOP]], [[PROGRESS:![0-9]+]], [[SPLIT:![0-9]+]]}
// CHECK: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}
// CHECK: [[SPLIT]] = !{!"llvm.loop.distribute.enable", i1 true}
