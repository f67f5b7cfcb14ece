// The promises about memory: each is tested kept, with no argument, and broken, with its name.
// RUN: cases=$(sed -n 's/^  CASE(\([a-z_]*\),.*/\1/p' %s)
// RUN: for flags in -O0 '-O2 -g'; do umlaut-cxx --umlaut-check -std=c++20 -w $flags %s -o %t && %t || exit; \
// RUN:   for name in $cases; do echo "$name"; not --crash %t $name 2>&1 || exit; done | FileCheck %s || exit; done
// RUN: umlaut-cxx --umlaut-check -std=c++20 -O2 -w -S -emit-llvm %s -o - | not grep '!dbg'
// RUN: umlaut-cxx --umlaut-check -std=c++20 -O2 -w -shared -fPIC %s -o %t.so
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <umlaut/cpu.hpp>
#define P llvm::parameter::attribute
#define OWN [[gnu::noinline]]
int global, numbers[100000];
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}noalias' does not hold: the store at {{.*}}:[[@LINE+3]]:{{[0-9]+}} and the load at {{.*}}:[[@LINE+2]]:{{[0-9]+}} both access 0x
OWN void strided([[P::noalias]] int *to, const int *from, int n) { for (int i = 0; i < n; i += 2) {
  int value = from[i];
  to[i] = value; } }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}restrict' does not hold: the {{.*}}memory.cpp:[[@LINE+1]]:{{.*}} and the {{.*}}memory.cpp:[[@LINE+1]]:
OWN void algorithm([[umlaut::restricted]] std::span<int> to, std::span<int> from) { std::ranges::copy(from, to.begin()); }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}restrict' does not hold: the store at {{.*}} and the load at
OWN int local(int *row, int i) { umlaut::restrict_ptr<int> p = row; *p = 1; int other = row[i]; return other + *p; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}restrict' does not hold: the store at {{.*}} and the store at
struct buffers { [[umlaut::restricted]] int *front, *back; };
OWN void fields(const buffers &b) { *b.front = 1, *b.back = 2; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}restrict(per_object)' does not hold: the load at {{.*}}:[[@LINE+2]]:{{.*}} and the store at
struct view { [[umlaut::pointee::restrict(per_object)]] int *p; int &operator*() const { return *p; } };
OWN void views(view to, view from) { *to = *from; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}readonly' does not hold: the store at {{.*}}:[[@LINE+1]]:{{[0-9]+}} accesses 0x
OWN void read_only([[P::readonly]] int *p, int n) { std::fill_n(p, n, 1); }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}memory(argmem: read)' does not hold: the load at {{.*}}:[[@LINE+1]]:
[[llvm::function::attribute::memory(argmem: read)]] OWN int effects(const int *p) { int own[2] = {*p}; return own[*p] ? 0 : global; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}dereferenceable(4)' does not hold: the value is 0x0
OWN int readable([[umlaut::readable(4, 4)]] const int *p) { return p ? *p : 0; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}invariant::load' does not hold: 0x{{.*}} held 0x0 at the load at {{.*}}, and 0x5 at the load at
OWN int invariant(const int *p) { [[llvm::metadata::invariant::load]] return *p; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}invariant::load' does not hold: 0x{{.*}} held 0x1 at the store at
OWN int stored(int *p, int *q) { *q = 2; [[llvm::metadata::invariant::load]] return *p; }
// CHECK: memory.cpp:[[@LINE+1]]:{{.*}}range(Low, High)' does not hold: the value is 12
OWN int of_header(umlaut::ranged<int, 0, 10> n) { return n; }

// Memory that is freed and allocated again is another object.
OWN void renewed([[P::noalias]] int *p) { *p = 1; std::free(p); int *q = (int *)std::malloc(4); *(volatile int *)q = 2; std::free(q); }
OWN void renewed_local() { umlaut::restrict_ptr<int> p = (int *)std::malloc(4); *p = 1; std::free(p); int *q = (int *)std::malloc(4); *(volatile int *)q = 2; }
OWN int on_heap(int value) { int *p = new int(value), seen = invariant(p); delete p; return seen; }

// What a call has written it may read back, and a constant is no memory to LLVM.
OWN int read_back([[P::writeonly]] int *p) { *p = 1; return *p; }
[[llvm::function::attribute::memory(argmem: write)]] OWN int counted(int *p, int n) { for (int i = 0; i < n; ++i) p[i] = i ? p[i - 1] : 1; return 0; }
[[llvm::function::attribute::memory(argmem: read)]] OWN char initial(const char *const *text) { return **text; }

int main(int count, char **words) {
#define CASE(name, ...) { int wrong = count > 1 && !std::strcmp(words[1], #name); __VA_ARGS__; }
  int *heap = new int[2]{1, 1};
  CASE(strided, strided(numbers + 30001 - wrong, numbers, 40000))
  CASE(algorithm, algorithm({numbers + 8 - wrong, 8}, {numbers, 8}))
  CASE(local, local(numbers, 1 - wrong))
  CASE(fields, fields({numbers, numbers + 1 - wrong}))
  CASE(views, views({numbers}, {numbers + 1 - wrong}))
  CASE(read_only, read_only(numbers, wrong))
  CASE(effects, int n = wrong, *p = &n; if (wrong) global = effects(p))
  CASE(readable, readable(wrong ? nullptr : numbers))
  CASE(invariant, invariant(&global); global += 5 * wrong; invariant(&global))
  CASE(stored, stored(heap, heap + 1 - wrong))
  CASE(of_header, of_header(9 + 3 * wrong))
  strided(numbers + 1, numbers, 1000);
  const char *text = "constant";
  read_back(heap), counted(heap, 2), initial(&text);
  renewed((int *)std::malloc(4)), renewed_local();
  return on_heap(1) + on_heap(2) != 3;
}
