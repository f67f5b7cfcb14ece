// The index of `umlaut::allocator` counts the parameters of the source. That of `allocsize` counts those of the IR.
// RUN: umlaut-cxx -std=c++23 -Wall -Wextra -Werror -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: not umlaut-cxx -std=c++23 -DWRONG -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WRONG
#include <umlaut/cpu.hpp>
using umlaut::size_t;
struct split { long a, b; };
struct empty {};
void *raw(size_t);
#define SIZE(name, ...) extern "C" size_t name() { void *block = __VA_ARGS__; return __builtin_dynamic_object_size(block, 0); }

[[umlaut::allocator("pool", 1), gnu::noinline]] void *defined(split, size_t bytes, size_t) { return raw(bytes); }
// CHECK-LABEL: @after_split(
// CHECK: ret i64 100
SIZE(after_split, defined({1, 2}, 100, 3))
[[umlaut::allocator("pool", 2)]] void *declared(empty, split, size_t bytes, size_t, split);
// CHECK-LABEL: @in_prototype(
// CHECK: ret i64 101
SIZE(in_prototype, declared({}, {1, 2}, 101, 3, {4, 5}))
struct pool {
  [[umlaut::allocator("pool", 2)]] void *member(empty, size_t bytes, size_t);
  void *outside(split, size_t bytes, size_t);
  template <int N> [[umlaut::allocator("pool", N), gnu::noinline]] static void *chosen(split, size_t a, size_t b) { return raw(a + b); }
};
[[umlaut::allocator("pool", 2), gnu::noinline]] void *pool::outside(split, size_t bytes, size_t) { return raw(bytes); }
// CHECK-LABEL: @with_this(
// CHECK: ret i64 102
SIZE(with_this, pool().member({}, 102, 3))
// CHECK-LABEL: @out_of_line(
// CHECK: ret i64 103
SIZE(out_of_line, pool().outside({1, 2}, 103, 3))
// CHECK-LABEL: @evaluated(
// CHECK: ret i64 104
SIZE(evaluated, pool::chosen<2>({1, 2}, 3, 104))
auto lambda = [] [[umlaut::allocator("pool", 1), gnu::noinline]] (size_t bytes, size_t) { return raw(bytes); };
// CHECK-LABEL: @in_lambda(
// CHECK: ret i64 105
SIZE(in_lambda, lambda(105, 3))
[[llvm::function::attribute::allocsize(2)]] void *counted(split, size_t bytes);
// CHECK-LABEL: @in_ir(
// CHECK: ret i64 106
SIZE(in_ir, counted({1, 2}, 106))

#ifdef WRONG
// WRONG: allocator.cpp:[[@LINE+1]]:{{.*}} error: 'umlaut::function::allocsize' names no parameter of this function
[[umlaut::allocator("pool", 1)]] void *past(size_t);
#endif
