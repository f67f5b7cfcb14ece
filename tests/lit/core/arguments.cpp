// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s
#include <string_view>
#define NOTE(...) [[llvm::function::metadata::named("note", __VA_ARGS__)]]
enum class colour : unsigned char { red = 200 };
constexpr char text[] = "array";
template <int N> struct fixed { char data[N]; constexpr fixed(const char (&s)[N]) { for (int i = 0; i < N; ++i) data[i] = s[i]; } };
int global;
static void hidden() {}
template <class> void generic() {}
// Clang gives the second of each pair the first one's list.
NOTE(24578) void a() {}
NOTE(42217) void b() {}
NOTE(1) void c() {}
NOTE(true) void d() {}
// CHECK-DAG: = !{i32 24578}
// CHECK-DAG: = !{i32 42217}
// CHECK-DAG: = !{i32 1}
// CHECK-DAG: = !{i1 true}
// CHECK-DAG: = !{i8 -1, i32 255, i64 -9223372036854775808, i2 1, i8 -56, i128 1267650600228229401496703205376}
NOTE((signed char)-1, 255, -9223372036854775807 - 1, (unsigned _BitInt(2))1, colour::red, (__int128)1 << 100) void e() {}
// CHECK-DAG: = !{float 1.500000e+00, double -2.500000e-01, ptr null}
NOTE(1.5f, -0.25, nullptr) void f() {}
// CHECK-DAG: = !{!"array", !"view", !"ray", !"a\22b\\\0A\C3\BC", !"", !"x\00y"}
NOTE(text, std::string_view("a view here").substr(2, 4), text + 2, "a\"b\\\nü", "", "x\0y") void g() {}
// CHECK-DAG: = !{ptr @global, ptr @_ZL6hiddenv, ptr @_Z7genericIiEvv}
NOTE(&global, hidden, generic<int>) void h() {}
// CHECK-DAG: = !{i32 7, ![[INNER:[0-9]+]], ![[EMPTY:[0-9]+]]}
// CHECK-DAG: ![[INNER]] = !{![[ONE:[0-9]+]], !"two"}
// CHECK-DAG: ![[ONE]] = !{i32 8}
// CHECK-DAG: ![[EMPTY]] = !{}
NOTE(7, {{8}, "two"}, {}) void i() {}
// CHECK-DAG: = !{!"template"}
template <fixed S> NOTE(S) void j() {}
template void j<"template">();
// CHECK-DAG: = !{i1 false, i32 6}
template <int A, int B> constexpr int product = A * B;
NOTE(2 < 1, product<2, 3>) void k() {}
// RUN: %ir %s | FileCheck %s --check-prefix=TEXT
// TEXT: "numbers"="-1,4294967295,18446744073709551615,0.5"
[[llvm::function::attribute::named("numbers", -1, ~0u, ~0ul, 0.5f)]] void l() {}
