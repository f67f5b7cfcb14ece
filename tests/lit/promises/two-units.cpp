// Linkage, visibility and prototypes, where a second unit shows what clang had assumed of the first.
// RUN: umlaut-cxx -std=c++20 -O2 -Werror -DOTHER -c %s -o %t.o
// RUN: umlaut-cxx -std=c++20 -O2 -Werror -DLIBRARY -fPIC -fvisibility=hidden -shared %s -o %t.so
// RUN: umlaut-cxx -std=c++20 -O2 -Werror -fno-pic -no-pie %s %t.o %t.so -o %t && %t
#include <cassert>
#include <cstdlib>
#define FUNCTION llvm::function
#define VARIABLE llvm::variable
#ifdef LIBRARY
extern "C" {
[[VARIABLE::linkage::external, VARIABLE::visibility::default]] static int level = 1;
[[gnu::visibility("default")]] int get_level() { return level; }
}
template <class T> [[FUNCTION::visibility::default]] T same(T x) { return x; }
template <class T> struct counter { [[VARIABLE::visibility::default]] static inline T count; };
[[gnu::visibility("default")]] auto get_same() { return ++counter<int>::count ? &same<int> : nullptr; }
#else
extern int made;
struct counted { counted(); };
[[FUNCTION::linkage::weak_odr]] counted::counted() { ++made; }
[[VARIABLE::linkage::weak_odr]] counted once;
[[VARIABLE::linkage::internal]] inline int own = getenv("UMLAUT_UNSET") ? 1 : 42;
struct copied { long x, y; copied(long n) : x(n), y(n) {} copied(const copied &other) : x(other.x), y(other.y) {} };
[[FUNCTION::attribute::memory(none)]] long sum(copied);

#ifdef OTHER
int made;
extern const int limit = 2;
void hook() { throw 1; }
template <class T> void typed_hook();
template <> void typed_hook<int>() { throw 2; }
int others_own() { return own; }
long sum(copied pair) { return pair.x + pair.y; }
#else
[[VARIABLE::linkage::weak]] extern const int limit;
[[FUNCTION::linkage::weak]] void hook();
const int limit = 1;
void hook() {}
template <class T> [[FUNCTION::linkage::weak]] void typed_hook() {}
template void typed_hook<int>();
namespace { struct local {}; }
template <class F> long apply(F f, long n) { return f(copied(n)); }
[[FUNCTION::attribute::naked]] int add(int, int);
int add(int, int) { asm("lea (%rdi,%rsi), %eax; ret"); }
int others_own();
extern int level asm("_ZL5level");
extern "C" int get_level();

int main() {
  int thrown = 0;
  try { hook(); } catch (int n) { thrown += n; }
  try { typed_hook<int>(), typed_hook<local>(); } catch (int n) { thrown += n; }
  assert(thrown == 3 && limit == 2 && made == 1 && own == 42 && others_own() == 42);
  level = 5;
  assert(get_level() == 5 && apply(sum, 5) == 10 && add(1, 2) == 3);
}
#endif
#endif
