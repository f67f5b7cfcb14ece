// RUN: umlaut-cxx -std=c++20 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
// RUN: not umlaut-cxx -std=c++20 -Werror -c %s -o %t.o 2>&1 | grep -q 'error: .*-Werror,-Wumlaut-unapplied' && test ! -e %t.o
// RUN: umlaut-cxx -std=c++20 -Werror -Wno-umlaut-unapplied -Wno-umlaut-inert -c %s -o %t.o 2>&1 | count 0
// RUN: umlaut-cxx -std=c++20 -w -c %s -o %t.o 2>&1 | count 0
[[llvm::metadata::loop::unroll::full]] void straight() {} // warning: there is no loop
float real(float *p) { [[llvm::metadata::range(0, 1)]] return *p; } // warning: there is no load or call that gives an integer
void direct() { [[llvm::metadata::callees(straight)]] straight(); } // warning: there is no indirect call
int slots(int n) { [[llvm::metadata::nontemporal]] return n; } // warning: there is no load or store
void once(int n) { [[llvm::metadata::loop::unroll::full]] for (;;) { while (n--) {} break; } } // warning: never repeats
void stepped(int n) { for (int j = 0; j < n; ++j) [[llvm::metadata::loop::unroll::full]] for (int i = 0; i < n; ++i) break; } // warning: never repeats
bool unread([[llvm::pointee::metadata::nontemporal]] int *p) { return p; } // warning: there is no load or store
int lone([[llvm::parameter::attribute::dereferenceable(4)]] int *p) { return *p; } // warning: without 'align'
int apart(int *p) { [[llvm::metadata::noalias("nobody")]] return *p; } // warning: no access is in such
char all(char *p) { [[llvm::metadata::range(0, 256)]] return *p; } // warning: says nothing
[[llvm::metadata::loop::unroll::full]] void elsewhere(); // warning: it needs the definition
[[llvm::function::linkage::weak_odr]] void linked(); // warning: it needs the definition
int &kept() { [[llvm::metadata::nontemporal]] static int one; return one; } // warning: there is no load or store
template <class T> extern T early;
template <class... T> void pack(T...);
int before() { return pack(1), early<int>; }
template <class T> [[llvm::variable::metadata::named("m")]] T early; // warning: used before this definition
template <class... T> void pack([[llvm::parameter::attribute::named("p")]] T... all) {} // warning: used before this definition

// None of these is reported.
[[llvm::metadata::loop::unroll::full]] inline void unused() {}
[[llvm::metadata::loop::unroll::full]] void undefined();
template <class T> [[llvm::metadata::loop::unroll::full]] void uninstantiated() {}
template <class T> T some(T *p) { [[llvm::metadata::range(0, 1)]] return *p; }
struct level { [[llvm::metadata::range(0, 9)]] int value; };
void others(level *out, int *i, float *f) {
  elsewhere(), linked(), some(i), some(f), out->value = 1;
  if constexpr (false) [[llvm::metadata::nontemporal]] *i = 0;
  return;
  [[llvm::metadata::nontemporal]] *i = 0;
}
