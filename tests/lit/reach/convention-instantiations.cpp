// Clang gives an instantiation for a pointer with a convention the name of that for a plain pointer.
// REQUIRES: clang-19-or-later
// BECAUSE: preserve_nonecc came with it
// RUN: umlaut-cxx -DPLAIN -c %s -o %t.plain.o && umlaut-cxx -c %s -o %t.o
// RUN: umlaut-cxx %t.plain.o %t.o -o %t && %t && umlaut-cxx %t.o %t.plain.o -o %t && %t
template <class F> long call(F f) { return f(1, 2, 3); }
template <class F> long outer(F f) { return call(f); }
#ifdef PLAIN
long subtract(long a, long b, long c) { return c - b - a; }
long plain() { return outer(subtract); }
#else
#define OTHER [[llvm::function::convention::preserve_nonecc]]
using Handler OTHER = long (*)(long, long, long);
OTHER long add(long a, long b, long c) { return a + b + c; }
long plain();
int main() { return outer<Handler>(add) != 6 || plain() != 0; }
#endif

// One unit cannot have both, and clang does not always say so.
// RUN: for use in 'std::function<long(long, long, long)> a = add, b = own' 'throw &add'; do \
// RUN:   not umlaut-cxx "-DUSE=$use" -include functional -c %s -o %t.o 2>&1 | grep 'error: .*one name for both' || exit; done
#ifdef USE
long own(long, long, long);
auto kept = own;
void both() { USE; }
#endif
