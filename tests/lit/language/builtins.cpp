// Built-ins, and meanings for the functions of another's header.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='{{call.*(set_pace|v_turn|annotation)}}'
// RUN: not %ir -DWRONG %s 2>&1 | tee errors | python3 %S/../Inputs/expect.py %s
// RUN: FileCheck %s --check-prefix=TRACE <errors
#pragma umlaut builtin __builtin_v_turn(value, bits: int(1, 31)) = umlaut::check::that(bits % 2 == 1, "an odd turn, please"), \
    llvm::function::ir("%r = call i32 @llvm.fshl.i32(i32 %0, i32 %0, i32 %1) \n ret i32 %r")
#pragma umlaut function theirs::set_pace(pace: int(1)) = umlaut::marker::loop, llvm::metadata::loop::named("pace", pace * 2)
#pragma umlaut function theirs::paced = umlaut::marker::decorator
#pragma umlaut function theirs::each_cycle = umlaut::marker::decorator
#pragma umlaut function theirs::each_cycle_too = umlaut::marker::decorator
#pragma umlaut function theirs::Port::read = llvm::function::attribute::named("port")
#pragma umlaut builtin __builtin_v_mask(value, mask: int(-1, 15))
#pragma umlaut function theirs::enclosed = llvm::function::attribute::named("enclosed")
#if !__has_builtin(__builtin_v_turn) || __has_builtin(__builtin_v_other) || !__has_builtin(__builtin_expect)
#error
#endif
unsigned __builtin_v_turn(unsigned, int);
struct Wide { long low, high; };
// This one stays a function, and its calls are checked.
constexpr long __builtin_v_mask(Wide value, signed char mask) { return value.low & mask; }
static_assert(__builtin_v_mask({7, 0}, 5) == 5);

namespace theirs {
inline namespace v2 {
inline void set_pace(int) {}
}
template <class F> void paced(int pace, F f) { set_pace(pace), f(); }
inline auto each_cycle = [](auto f) { set_pace(1), f(); };
inline auto each_cycle_too{[](auto f) { set_pace(4), f(); }};
template <class T> void set_pace(T) {}
template <> void set_pace<long>(long) {}
struct Port { int read(); };
void (enclosed)();
} // namespace theirs
int read();

template <int Bits> unsigned turned(unsigned x) {
  return __builtin_v_turn(x, Bits); // error: 'bits' of '__builtin_v_turn' must be from 1 to 31, not 32
}
template <int Bits> unsigned doubled(unsigned x) { return turned<Bits * 2>(x); }

// CHECK-LABEL: define {{.*}}use
// CHECK: call {{.*}}__builtin_v_mask
// CHECK: call i32 @llvm.fshl.i32(i32 %{{.*}}, i32 %{{.*}}, i32 3)
unsigned use(unsigned x, int n, theirs::Port port) {
  while (n--) theirs::paced(3, [&] { x += port.read(); });
  while (n++) theirs::each_cycle([&] { x += read(); });
  while (n--) theirs::each_cycle_too(theirs::enclosed);
  while (n++) theirs::set_pace(5L);
#ifdef WRONG
  // TRACE: not 32
  // TRACE: builtins.cpp:[[@LINE-12]]:{{.*}} note: in instantiation of {{.*}}turned<32>
  // TRACE: builtins.cpp:[[@LINE+1]]:{{.*}} note: in instantiation of {{.*}}doubled<16>
  x = doubled<16>(x);
  x = __builtin_v_turn(x, 2); // error: an odd turn, please
  x = __builtin_v_turn(x, n); // error: constant
  x = __builtin_v_mask({}, 16); // error: 'mask' of '__builtin_v_mask' must be from -1 to 15, not 16
#endif
  x += __builtin_v_mask({n, n}, -1);
  return __builtin_v_turn(x, 3) + turned<5>(x);
}
// CHECK-DAG: declare {{.*}}Port4read{{.*}} #[[#PORT:]]
// CHECK-DAG: attributes #[[#PORT]] = {{.*}} "port"
// CHECK-DAG: "enclosed"
// CHECK: !{!"pace", i32 6}
// CHECK: !{!"pace", i32 2}
// CHECK: !{!"pace", i32 8}
// CHECK: !{!"pace", i32 10}
