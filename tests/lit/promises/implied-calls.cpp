// A promise on a statement is about the calls that it names, and one on a coroutine is about its body.
// RUN: for flags in "" -fno-use-cxa-atexit "-fno-rtti -fexperimental-relative-c++-abi-vtables"; do \
// RUN:   umlaut-cxx -std=c++23 -O2 $flags %s -o %t && %t | grep -qx destroyed || exit; done
#include <cassert>
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#define NONE [[llvm::function::attribute::memory(none), llvm::function::attribute::willreturn]]
#define TEST [[gnu::noinline]]
TEST int square(int x) { return x * x; }

struct pooled { int value; TEST static void *operator new(size_t bytes) { return malloc(bytes); } };
struct noisy { ~noisy() { puts("destroyed"); } };

struct generator {
  struct promise_type {
    int value = 0;
    generator get_return_object() noexcept { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int given) noexcept { value = given; return {}; }
    TEST void return_value(int given) noexcept { value = given; }
    void unhandled_exception() noexcept {}
  };
  std::coroutine_handle<promise_type> handle;
  int next() { handle.resume(); return handle.promise().value; }
};
generator returning(int x) { NONE co_return square(x); }
TEST generator counting(int from) noexcept { for (;;) co_yield from++; }

struct base { virtual int get() { return 100; } };
int one(base *) { return 1; }
int two(base *) { return 2; }
TEST int both(base *object, int (*get)(base *)) { [[llvm::metadata::callees(one, two)]] return get(object) + object->get(); }

int main(int count, char **) {
  pooled *first, *second;
  NONE { first = new pooled{square(2)}; second = new pooled{square(3)}; }
  NONE { static noisy last; count = square(count); }
  generator left, right;
  NONE { left = counting(1); right = counting(1); }
  base object, *volatile hidden = &object;
  assert(first->value == 4 && second->value == 9 && returning(7).next() == 49);
  assert(left.next() == 1 && right.next() == 1 && both(hidden, one) == 101);
}
