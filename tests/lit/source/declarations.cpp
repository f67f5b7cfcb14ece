// Declarations whose shape depends on what their names mean, or that hide their end.
// REQUIRES: clang-19-or-later
// BECAUSE: it indexes packs, and expands them around attributes
// RUN: %ir -std=c++26 -Wall -Wextra -Werror -Wno-unused-parameter %s | python3 %S/Inputs/arrived.py %s | FileCheck %s
#include "Inputs/tags.h"
struct thing { thing(int); int n; };
int count;
using signature = int(int);
FUNCTION(by_alias) signature by_alias;
FUNCTION(by_decltype) decltype(by_alias) by_decltype;
// CHECK-DAG: @constructed = {{.*}}!tag.constructed
VARIABLE(constructed) ACCESS(read) thing constructed(count);
// CHECK-DAG: @after_body = {{.*}}!tag.after_body
struct pair { int a, b; } VARIABLE(after_body) after_body;
int use() { FUNCTION(in_block) thing in_block(thing); return by_alias(in_block(constructed.n).n) + by_decltype(1); }

typedef void (*callback)();
template <class> concept anything = true;
int calls_back(callback, PARAMETER(after_alias) int *);
template <anything U> RESULT(constrained_result) int takes(U);
int unnamed() { return calls_back(nullptr, nullptr) + takes(1); }

template <bool> struct when { using type = int; };
template <int N> FUNCTION(compares) typename when<N < 2>::type compares(typename when<N < 3>::type, PARAMETER(second) int *) { return 0; }
template <int N, bool = N < 2> FUNCTION(defaults) void defaults() {}
// CHECK-DAG: declare {{.*}}ordered{{.*}}(i32 noundef, i32 noundef "tag.last")
constexpr int low = 1, high = 2;
int ordered(int = low < high, PARAMETER(last) int = low > high);
template <class T> requires requires(T t) { t + 1; } FUNCTION(leading) void leading(T) {}
template <class T> void trailing(T t) requires requires { t + 1; } {}
template <class T> void trailing(PARAMETER(trailing) T *t) requires requires { *t; } {}
struct members {
  FUNCTION(rvalue) void rvalue(auto) && requires true {}
  friend void befriended(members, PARAMETER(friend) int *);
};
auto constrained = []<class T> requires(sizeof(T) > 1) FUNCTION(constrained) (PARAMETER(generic) T t) requires requires { +t; } { return t; };
template <class... T> int indexed(T... values) { VARIABLE(indexed) T...[0] first = values...[0]; return first; }
void instantiate(int *p) {
  compares<1>(0, p), defaults<1>(), ordered(), leading(1), trailing(p), members().rvalue(1), befriended(members(), p), constrained(indexed(1));
}

// What stands in for a prototype or an `extern` variable repeats its types.
struct later;
struct [[deprecated]] old {};
later incomplete(later, [[llvm::parameter::attribute::nonnull]] int *);
[[deprecated]] void retired(old, [[llvm::parameter::attribute::nonnull]] int *);
[[deprecated]] [[llvm::variable::metadata::named("unused")]] extern int retired_variable;

// CHECK-DAG: define {{(dso_local )?}}noundef i32 @_ZL8exportedv
[[llvm::function::linkage::external]] static int exported() { return 1; }
MODULE(on_enum) enum colour { red };
struct MODULE(on_declaration) declared;
static union { MODULE(in_union) int member; };
int read_member() { return member; }
