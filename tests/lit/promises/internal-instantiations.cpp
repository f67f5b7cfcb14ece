// An instantiation that its arguments make internal stays so, since another unit may have another of the same name.
// RUN: umlaut-cxx -std=c++20 -Werror -DUNIT=1 -c %s -o %t.o
// RUN: umlaut-cxx -std=c++20 -Werror -DUNIT=2 %s %t.o -o %t && %t
// RUN: %ir -Werror -DUNIT=1 -DVISIBILITY %s | FileCheck %s
// RUN: %ir -Werror -DUNIT=1 --target=x86_64-pc-windows-msvc %s | FileCheck %s --check-prefix=MICROSOFT
// RUN: umlaut explain %s -- -std=c++20 -DUNIT=1 | grep -q 'left off: this instantiation is internal'
// RUN: not %ir -DUNIT=1 -DERRORS %s 2>&1 | FileCheck %s --check-prefix=ERROR
#define FUNCTION llvm::function
#define VARIABLE llvm::variable
namespace { struct local { static constexpr int value = UNIT; }; }
struct shared { static constexpr int value = 0; };

template <class T> [[FUNCTION::linkage::weak]] int weak() { return T::value; }
template <class T> [[FUNCTION::linkage::external]] int external() { return T::value; }
template <class T> [[FUNCTION::linkage::weak_odr]] int weak_odr() { return T::value; }
template <class F> [[FUNCTION::linkage::linkonce_odr]] int call(F f) { return f(); }
[[FUNCTION::linkage::weak_odr]] int abbreviated(auto f) requires(sizeof f > 0) { return f(); }
template <class T> [[VARIABLE::linkage::weak_odr]] int variable = T::value;
template <class T> struct holder {
  [[FUNCTION::linkage::weak_odr]] int member() { return T::value; }
  int counter() { [[VARIABLE::linkage::linkonce_odr]] static int own = T::value; return own; }
};
static int sum() {
  auto lambda = [] { return UNIT; };
  return weak<local>() + external<local>() + weak_odr<local>() + call(lambda) + abbreviated(lambda) + variable<local> +
         holder<local>().member() + holder<local>().counter() + weak_odr<shared>();
}
// CHECK-DAG: define internal {{.*}}@_Z8weak_odrIN12_GLOBAL__N_15local
// CHECK-DAG: define weak_odr {{.*}}@_Z8weak_odrI6shared
// MICROSOFT: define internal {{.*}}@"??$call@

#ifdef VISIBILITY
// CHECK-DAG: define internal {{.*}}@_Z6hiddenIN12_GLOBAL__N_15local
// CHECK-DAG: define linkonce_odr hidden {{.*}}@_Z6hiddenI6shared
// CHECK-DAG: @_Z7guardedIN12_GLOBAL__N_15localEE = internal global
template <class T> [[FUNCTION::visibility::hidden]] int hidden() { return T::value; }
template <class T> [[VARIABLE::visibility::protected]] int guarded = T::value;
int use() { return hidden<local>() + hidden<shared>() + guarded<local>; }
#elif defined ERRORS
// ERROR: :[[@LINE+1]]:{{.*}}error: {{.*}}all instantiations of this template are internal
template <class T> [[FUNCTION::linkage::external]] static int never() { return 0; }
#endif

#if UNIT == 1
int others_sum() { return sum(); }
#else
int others_sum();
int main() { return others_sum() != 8 || sum() != 16; }
#endif
