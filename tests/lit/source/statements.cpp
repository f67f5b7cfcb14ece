// Statements that look like declarations, and places where a mark could break the code around it.
// REQUIRES: clang-19-or-later
// BECAUSE: it indexes packs, and expands them around attributes
// RUN: %ir -std=c++26 -Wall -Wextra -Werror -Wno-unused-parameter %s | python3 %S/Inputs/arrived.py %s | FileCheck %s
#include "Inputs/tags.h"
#include <cassert>
struct matrix { matrix &operator*(matrix &); } left;
typedef int number;
void ambiguous(int *p) {
  ACCESS(product) left * left;
  VARIABLE(pointer) number * pointer;
  VARIABLE(parenthesised) number(local) = 1;
  pointer = p, *pointer = local;
}
void digraphs(int *p) <% <:<:llvm::metadata::named("digraph"):>:> p<:0:> = 1; LOOP(digraphs) while (*p) <% --*p; %> %>
// CHECK: store i32 1, {{.*}}!digraph
ACCESS(labels) void labels(int *p) { __label__ again; again: if (--*p) goto again; }
// CHECK: store i32 [[@LINE+2]],
void macro(int *p) { ACCESS(macro) assert((*p
  = __LINE__ + 0 * __COUNTER__)); }

constexpr int get(const int *p) { ACCESS(constant) return *p; }
consteval int immediate(const int *p) { [[llvm::metadata::nontemporal]] return *p; }
constexpr int two = 2;
static_assert(get(&two) == 2 && immediate(&two) == 2);
int at_run_time(int *p) { return get(p); }

// CHECK-DAG: !{!"llvm.loop.unroll.count", i32 4}
void uncaptured(int *p) {
  constexpr int factor = 4;
  auto body = [&] { [[llvm::metadata::loop::unroll::count(factor)]] while (*p) --*p; };
  static_assert(sizeof body == sizeof p);
  body();
}
// CHECK-DAG: !{i32 77}
// CHECK-DAG: !{i32 78}
template <int... N> int folded(int *p) { return ([&] { [[llvm::metadata::named("each", N)]] return *p; }() + ...); }
template int folded<77, 78>(int *);

// RUN: %ir %s | grep -c 'musttail call' | grep -x 2
int callee(int);
[[llvm::call::tail::must]] int tails(int n) {
  if (n == 0) return sizeof(n);
  if (n == 1) return int(n);
  if (n == 2) return static_cast<short>(callee(n));
  if (n == 3) return n < callee(n);
  if (n == 4) return (short)callee(n);
  if (n == 5) return (callee(n));
  return ::callee(n);
}
