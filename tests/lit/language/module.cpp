// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
// RUN: %ir -x c -std=c23 -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
[[llvm::module::flag(warning, "acme.level", 3)]];
[[llvm::module::flag(warning, "acme.level", 3), llvm::module::flag(7, "acme.most", 4L)]] void unused(void);
[[llvm::module::flag(error, "wchar_size", 2)]] typedef int number;
struct record { [[llvm::module::metadata("acme.notes", "field", {1, 2})]] int field; };
void use(void) { [[llvm::module::metadata("acme.notes", 5)]]; [[umlaut::check::that(sizeof(number) == 4, "never")]] return; }
// CHECK-DAG: !acme.notes = !{!{{[0-9]+}}, !{{[0-9]+}}}
// CHECK-DAG: = !{i32 2, !"acme.level", i32 3}
// CHECK-DAG: = !{i32 7, !"acme.most", i64 4}
// CHECK-DAG: = !{i32 1, !"wchar_size", i32 2}
// CHECK-DAG: = !{!"field", !{{[0-9]+}}}
// CHECK-DAG: = !{i32 5}
