// Built-ins, and meanings for the functions of another's header.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not='{{call.*(set_pace|v_turn)}}'
// RUN: not %ir -DWRONG %s 2>&1 | tee errors | python3 %S/../Inputs/expect.py %s
// RUN: FileCheck %s --check-prefix=TRACE <errors
#pragma umlaut builtin __builtin_v_turn(value, bits: int(1, 31)) = umlaut::check::that(bits % 2 == 1, "an odd turn, please"), \
    llvm::function::ir("%r = call i32 @llvm.fshl.i32(i32 %0, i32 %0, i32 %1) \n ret i32 %r")
#pragma umlaut function theirs::set_pace(pace: int(1)) = umlaut::marker::loop, llvm::metadata::loop::named("pace", pace * 2)
#pragma umlaut function theirs::paced = umlaut::marker::decorator
#pragma umlaut function theirs::each_cycle = umlaut::marker::decorator
#pragma umlaut function theirs::Port::read = llvm::function::attribute::named("port")
#if !__has_builtin(__builtin_v_turn) || __has_builtin(__builtin_v_other) || !__has_builtin(__builtin_expect)
#error
#endif
unsigned __builtin_v_turn(unsigned, int);

namespace theirs {
inline namespace v2 {
inline void set_pace(int) {}
}
template <class F> void paced(int pace, F f) { set_pace(pace), f(); }
inline auto each_cycle = [](auto f) { set_pace(1), f(); };
struct Port { int read(); };
} // namespace theirs
int read();

template <int Bits> unsigned turned(unsigned x) {
  return __builtin_v_turn(x, Bits); // error: 'bits' of '__builtin_v_turn' must be from 1 to 31, not 32
}
template <int Bits> unsigned doubled(unsigned x) { return turned<Bits * 2>(x); }

// CHECK-LABEL: define {{.*}}use
// CHECK: call i32 @llvm.fshl.i32(i32 %{{.*}}, i32 %{{.*}}, i32 3)
unsigned use(unsigned x, int n, theirs::Port port) {
  while (n--) theirs::paced(3, [&] { x += port.read(); });
  while (n++) theirs::each_cycle([&] { x += read(); });
#ifdef WRONG
  // TRACE: not 32
  // TRACE: builtins.cpp:[[@LINE-9]]:{{.*}} note: in instantiation of {{.*}}turned<32>
  // TRACE: builtins.cpp:[[@LINE+1]]:{{.*}} note: in instantiation of {{.*}}doubled<16>
  x = doubled<16>(x);
  x = __builtin_v_turn(x, 2); // error: an odd turn, please
  x = __builtin_v_turn(x, n); // error: constant
#endif
  return __builtin_v_turn(x, 3) + turned<5>(x);
}
// CHECK-DAG: declare {{.*}}Port4read{{.*}} #[[#PORT:]]
// CHECK-DAG: attributes #[[#PORT]] = {{.*}} "port"
// CHECK: !{!"pace", i32 6}
// CHECK: !{!"pace", i32 2}
