// An alias of a pointer can stand for a target extension type.
// RUN: umlaut-cxx --target=spir64 -O2 -Werror -S -emit-llvm %s -o - | FileCheck %s
// RUN: not umlaut-cxx --target=spir64 -DARITHMETIC -S -emit-llvm %s -o - 2>&1 | grep 'target-types.cpp:5:.*can only be copied'
// RUN: not umlaut-cxx --target=spir64 -DWRONG -S -emit-llvm %s -o - 2>&1 | python3 %S/../Inputs/expect.py %s
using event [[llvm::type::target("spirv.Event")]] = struct event_tag *;
typedef struct image_tag *image [[llvm::type::target("spirv.Image", "void", 1, 0, 0, 0, 0, 0, 0)]];
template <class T> struct box { T inside; };
[[llvm::function::ir("declare void @wait(target(\"spirv.Event\"))\n call void @wait($T0 %0)\n ret void")]] void wait(event);
extern "C" event start(image, event);
// CHECK: define {{.*}}void @run(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) noundef [[IMAGE:%[a-z0-9]+]])
// CHECK: [[EVENT:%[a-z0-9]+]] = {{.*}}target("spirv.Event") @start({{.*}} [[IMAGE]], target("spirv.Event") noundef zeroinitializer)
// CHECK: call void @wait(target("spirv.Event") [[EVENT]])
extern "C" void run(image from) {
  box<event> kept;
  kept.inside = start(from, nullptr);
  auto copy = kept.inside;
  wait(copy);
}
#ifdef ARITHMETIC
long number(event e) { return (long)e; }
#endif
#ifdef WRONG
using whole [[llvm::type::target("spirv.Queue")]] = int; // error: written as 'T *'
#endif
