// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: %ir -x c -std=c17 -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
enum { BANKS = 4 };
struct [[llvm::variable::metadata::named("banks", BANKS), llvm::parameter::attribute::noundef]] banked { int data[2]; };
typedef struct [[llvm::metadata::nontemporal]] { int value; } streamed;
typedef int small [[llvm::metadata::range(0, 8), llvm::result::attribute::range(0, 8)]];
[[llvm::parameter::attribute::noalias]] typedef float *own;
struct outer { small level; streamed inner; };
// CHECK: @global = {{.*}}!banks
struct banked global = {{1}};
// CHECK: range(i32 0, 8) i32 @use(i64 noundef %{{.*}}, ptr noalias noundef %out,
// CHECK: %local = alloca %struct.banked, align 4, !banks
// CHECK: store i32 {{.*}}!nontemporal
// CHECK: load i32, ptr %level{{.*}}!range
small use(struct banked given, own out, struct outer *p) {
  struct banked local = given;
  *out = p->inner.value = local.data[0];
  return p->level;
}
