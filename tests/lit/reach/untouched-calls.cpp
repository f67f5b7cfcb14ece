// Following a pointer inlines only the calls on its way.
// RUN: umlaut-cxx --target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | FileCheck %s
struct View { [[umlaut::pointee::restrict(per_object)]] int *p; int &operator*() const { return *p; } };
inline int other() { return 1; }
// CHECK-LABEL: define {{.*}}flattened
// CHECK: call {{.*}}other{{.*}} #[[INLINE:[0-9]+]]
[[gnu::flatten]] int flattened() { return other(); }
[[gnu::naked]] inline int bare(int *) { asm("movl (%rdi), %eax; ret"); }
// CHECK-LABEL: define {{.*}}views
// CHECK: call {{.*}}bare
int views(View a, View b) { *b = 1; return bare(a.p); }
// CHECK: attributes #[[INLINE]] = { alwaysinline }
