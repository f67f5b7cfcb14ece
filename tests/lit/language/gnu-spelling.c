// An attribute without a namespace stands wherever clang takes one of GNU's.
// RUN: for language in c c++; do umlaut-cc -x $language -S -emit-llvm -fno-discard-value-names -Wall -Wextra -Wno-unused-label -Werror %s -o - \
// RUN:   | FileCheck %s || exit; done
#pragma umlaut attribute mark(n: int) on function = llvm::function::attribute::named("mark", n)
#pragma umlaut attribute mark(n: int) on parameter = llvm::parameter::attribute::named("mark", n)
#pragma umlaut attribute mark(n: int) on variable = llvm::variable::metadata::named("mark", n)
#pragma umlaut attribute mark(n: int) on type = llvm::variable::metadata::named("of.type", n)
#pragma umlaut attribute mark(n: int) on field = llvm::metadata::named("of.field", n)
#pragma umlaut attribute mark(n: int) on loop = llvm::metadata::loop::named("of.loop", n)
#pragma umlaut attribute mark(n: int) on statement = llvm::metadata::named("of.statement", n)
#pragma umlaut attribute near on pointee = clang::address_space(3)
#pragma umlaut attribute quick = gnu::hot, gnu::section("quick")
#pragma umlaut attribute gnu::paced(n) on loop = mark(n)
#if !__has_attribute(mark) || !__has_attribute(__mark__) || __has_attribute(marks) || !__has_attribute(cold)
#error
#endif
#ifdef __cplusplus
extern "C" {
#endif

// CHECK: @a = {{.*}} !mark ![[#ONE:]]
// CHECK: @b = {{.*}} !mark ![[#ONE]]
// CHECK: @c = {{.*}} align 4{{$}}
// CHECK: @d = {{.*}} align 16, !mark ![[#ONE]]
// CHECK: @e = {{.*}} !of.type
__attribute__((mark(1))) int a = 1, b = 1;
int c = 1, d __attribute__((aligned(16), __mark__(1))) = 1;
struct typed { int x; } __attribute__((mark(2)));
struct typed e = {1};
struct fields { int plain, marked __attribute__((mark(3))); };

// CHECK: define {{.*}} @first(i32 noundef "mark"="5" %n, ptr addrspace(3) noundef %p) #[[#FIRST:]] section "quick"
int __attribute__((mark(4), quick)) first(int n __attribute__((mark(5))), int __attribute__((near)) *p) { return n + *p; }

// CHECK: define {{.*}} @pushed() #[[#FIRST]] section "quick"
#pragma clang attribute push(__attribute__((mark(4))), apply_to = function)
__attribute__((quick)) void pushed(void) {}
#pragma clang attribute pop

void later(void) __attribute__((noinline)) __attribute__((mark(6)));
// CHECK: define {{.*}} @body(
[[mark(7)]] void body(struct fields *f, int n) {
  // CHECK: %local = alloca {{.*}} !mark ![[#ONE]]
  int __attribute__((mark(1))) local = n;
  // CHECK: store i32 1, ptr %plain, align 4{{$}}
  // CHECK: store i32 2, ptr %marked, {{.*}} !of.field
  f->plain = 1, f->marked = 2;
  // CHECK: store i32 3, {{.*}} !of.statement
  __attribute__((mark(8))) f->plain = 3;
  [[gnu::paced(9)]] __attribute__((paced(9))) while (local--) later();
  __attribute__((mark(10))) named: while (n--) later();
}
#ifdef __cplusplus
}
#endif
// CHECK: attributes #[[#FIRST]] = { hot {{.*}}"mark"="4"
// CHECK-DAG: "mark"="6"
// CHECK-DAG: "mark"="7"
// CHECK: ![[#ONE]] = !{i32 1}
// CHECK: !{!"of.loop", i32 9}
// CHECK: !{!"of.loop", i32 10}
