// A directive speaks of the source, whatever the ABI makes of that.
// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: for flags in -O0 -O2 "-O1 --umlaut-check"; do umlaut-cxx -std=c++23 -Wall -Werror $flags %s -o %t && %t || exit; done
#include <cassert>
#include <cstdlib>
#include <umlaut/cpu.hpp>
#define F llvm::function::attribute
#define PURE [[F::memory(none), F::nounwind, F::willreturn]]
#define APART __attribute__((noinline))
struct big { long a, b, c; };
struct owner { long a; ~owner() {} };
typedef unsigned char bytes __attribute__((ext_vector_type(4)));

[[umlaut::speculatable]] APART long sum(big v) { return v.a + v.b + v.c; }
PURE APART big make(long n) { return {n, n, n}; }
PURE APART long owned(owner o) { return o.a; }
APART long plain(big v) { return v.a; }
APART int last([[llvm::parameter::attribute::range(0, 10)]] bytes v) { return v.w; }
[[llvm::result::attribute::range(0, 10)]] APART bytes all(unsigned char n) { return n; }

int freed;
struct left {
  PURE APART left() {}
  PURE virtual ~left() {}
  static void *operator new(size_t size) { return std::aligned_alloc(64, (size + 63) / 64 * 64); }
  static void operator delete(void *p) { ++freed, std::free(p); }
};
struct right { virtual right *self(int, ...) = 0; };
struct both : left, right { [[llvm::result::attribute::align(64)]] both *self(int, ...) override; };
both *both::self(int, ...) { return this; }

int main(int one, char **) {
  big v = make(one);
  assert(sum(v) == 3);
  v.a = 10;
  assert(sum(v) == 12 && owned({one}) == 1 && owned({2}) == 2);
  v.a = 20;
  [[llvm::call::attribute::memory(none)]] long got = plain(v);
  assert(got == 20 && last(bytes{1, 2, 3, 4}) == 4 && all(one).w == 1);
  auto captured = [n = 7 * one] PURE () APART { return n; };
  assert(captured() == 7);
  delete new left;
  assert(freed == 1);
  right *volatile second = new both;
  assert((unsigned long)second->self(0) % 64 == sizeof(left));
}
