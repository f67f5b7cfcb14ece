// What a statement's marks must leave as it was.
// RUN: for level in 0 2; do umlaut-cxx -std=c++20 -O$level -Wall -Wextra -Wshadow -Wcomma -Wimplicit-fallthrough -Wunreachable-code -Wconditional-uninitialized -Werror %s -o %t && %t || exit; done
// RUN: %ir %s | FileCheck %s
#include <cassert>
#include <coroutine>
#define COLD [[llvm::call::attribute::nomerge]]
int calls;
[[gnu::noinline]] int tick() { return ++calls; }
struct pinned { const pinned *self = this; pinned() = default; pinned(const pinned &) {} };
pinned named() { pinned result; COLD tick(); [[llvm::module::metadata("m")]] return result; }
int dangling(bool a, bool b) { if (a) COLD return b ? tick() : 2; else return 3; }
constexpr int folded(int n) { int sum = 0; [[llvm::metadata::loop::unroll::disable]] do sum += n; while (--n); return sum; }
static_assert(folded(3) == 6);
[[noreturn]] void stop() { COLD __builtin_abort(); }
// CHECK-LABEL: @hinted(
// CHECK: call i1 @llvm.expect.i1(i1 %{{.*}}, i1 true)
// CHECK-NEXT: br i1
// CHECK: musttail call {{.*}} [[NOMERGE:#[0-9]+]]
extern "C" int hinted() { if (calls < 100) [[likely, llvm::call::attribute::nomerge]] tick(); else return 0; [[clang::musttail]] COLD return tick(); }
int value() { return ({ COLD tick(); COLD int made = tick(); made; }); }
struct task { struct promise_type {
  task get_return_object() { return {}; }
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_value(int) {}
  void unhandled_exception() {}
}; };
// CHECK-LABEL: define {{.*}}coroutine
// CHECK: store i32 5, {{.*}}!nontemporal
task coroutine([[llvm::pointee::metadata::nontemporal]] int *out) {
  COLD co_await std::suspend_never{};
  *out = 5;
  COLD co_return tick();
}
int main() {
  pinned kept = named();
  int out = 0;
  coroutine(&out);
  assert(kept.self == &kept && dangling(true, false) == 2 && dangling(false, true) == 3 && hinted() && value() == calls && out == 5);
}
// CHECK: attributes [[NOMERGE]] = { nomerge }
