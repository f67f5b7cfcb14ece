// Each of these promises is true of the source, and LLVM's reference makes it say more of the IR that clang writes.
// RUN: for flags in -O0 -O2 "-O2 -fno-delete-null-pointer-checks"; do umlaut-cxx -std=c++23 -fopenmp $flags %s -o %t -Wl,-rpath,$(llvm-config --libdir) && %t || exit; done
// RUN: %ir -std=c++23 %s | FileCheck %s
#include <cassert>
#include <iterator>
#define META llvm::metadata
#define FUNCTION llvm::function::attribute
#define RESTRICT [[umlaut::pointee::restrict]]
#define TEST [[gnu::noinline]]
template <class T> T hidden(T value) { volatile T copy = value; return copy; }
int total;

// A scope that starts in a loop holds for one iteration.
TEST int local_in_loop(int *a, int *b, int n) {
  *b = 7;
  for (int i = 0;; ++i) {
    RESTRICT int *p = a;
    if (i >= n) return *b;
    *p = 42 + i;
  }
}
struct view { RESTRICT int *p; };
TEST void field_in_loop(int **all, const bool *counts, int n) {
  for (int i = 0; i < n; ++i) {
    view one{all[i]};
    *one.p += 10;
    if (counts[i]) total += 1;
  }
}

// These pointers are based on the restricted one.
TEST int by_returned_offset(int *base, int *at) { RESTRICT int *p = at; *p = 1; base[std::distance(base, p)] = 2; return *p; }
TEST int by_openmp(int *cell) {
  view one{cell};
  int *copy = one.p, result;
#pragma omp parallel num_threads(1) firstprivate(one, copy)
  { *one.p = 1; *copy = 2; result = *one.p; }
  return result;
}

// Clang says that `this` is not null.
struct scale { [[FUNCTION::speculatable, FUNCTION::memory(none), FUNCTION::nounwind]] TEST unsigned twice(unsigned n) const { return n * 2; } };
TEST unsigned tested(const scale *p, unsigned n) { return p ? p->twice(n) : 0; }

// Clang reads where the source does not.
struct base { int x; };
struct derived : virtual base { int y; };
[[FUNCTION::memory(none)]] TEST base *upwards(derived *p) { return p; }
TEST bool converts() { derived one; return upwards(&one) == &static_cast<base &>(one); }
struct holder { int &number; };
[[FUNCTION::memory(write)]] TEST void set(holder *p) { p->number = 8; }
TEST base *upwards_inside(derived *p) { return p; }
// CHECK: define {{.*}}upwards_inside
// CHECK: memory(read, inaccessiblemem: none
// CHECK-NEXT: define {{.*}}upwards_by_call
[[FUNCTION::memory(none)]] TEST base *upwards_by_call(derived *p) { return upwards_inside(p); }
TEST bool converts_by_call() { derived one; return upwards_by_call(&one) == &static_cast<base &>(one); }
struct nibbles { unsigned low : 4, high : 4; TEST void set_low(unsigned value) { low = value; } };
// CHECK: define {{.*}}converts_by_call
// CHECK: nounwind memory(argmem: readwrite)
// CHECK-NEXT: define {{.*}}set_by_call
[[FUNCTION::memory(argmem: write), FUNCTION::nounwind]] TEST void set_by_call(nibbles *p) { p->set_low(3); }
TEST unsigned keeps_neighbour(nibbles *p) { *(char *)p = 0x50; set_by_call(p); unsigned high = p->high; *p = {}; return high; }

// The source and the IR have different arguments.
struct counter {
  int value;
  TEST int run() {
    auto get = [this] [[FUNCTION::memory(argmem: read), FUNCTION::noinline]] () { return value; };
    value = 1;
    int first = get();
    value = 2;
    int second = get();
    value = 3;
    return first * 10 + second;
  }
};
struct span { int *p; long n; };
[[FUNCTION::memory(read, argmem: none)]] TEST int front(span all) { return all.p[0]; }

// A thunk moves the result.
struct padding { long pad = 1; virtual void other() {} };
struct identity { long own = 2; virtual identity *same(struct both *) = 0; };
struct both : padding, identity { TEST both *same([[llvm::parameter::attribute::returned]] both *p) override { asm volatile(""); return p; } };

// The callee's array is one for all iterations, once it is inlined.
static int pick(int value, int wanted, int start) {
  int all[4];
  for (int i = 0; i < 4; ++i) all[(start + i) & 3] = value + i;
  return all[wanted & 3];
}
TEST void parallel(int *out, const int *in, int n) {
  [[META::access::group("g"), META::loop::parallel_accesses("g"), META::loop::vectorize::width(4)]]
  for (int i = 0; i < n; ++i) out[i] = pick(in[i], in[i] >> 2, in[i] >> 3);
}

// These values are no integers or pointers of the source.
struct halves { unsigned char low : 4, high : 4; };
TEST halves make_halves() { return {hidden<unsigned char>(3), hidden<unsigned char>(3)}; }
TEST int beside_bit_fields(const int *digit) { [[META::range(0, 10)]] return *digit + make_halves().high; }
struct mixed { char &letter; int *p; };
TEST long beside_reference(mixed *one) { [[META::align(64)]] return ((long)&one->letter & 63) + *one->p; }

// The memory of a temporary has other values before.
struct four { long all[4]; };
TEST four make_four() { return {{1, 2, 3, 4}}; }
TEST long of_temporary(int i) { [[META::invariant::load]] return make_four().all[i]; }

int main() {
  alignas(64) int cells[64] = {}, out[64];
  assert(local_in_loop(hidden(cells), hidden(cells), hidden(1)) == 42);
  int *all[] = {cells, &total, cells, cells};
  bool counts[] = {true, false, true, true};
  field_in_loop(all, counts, hidden(4));
  assert(total == 13);
  assert(by_returned_offset(cells, hidden(cells + 1)) == 2 && by_openmp(cells) == 2);
  assert(tested(hidden<scale *>(nullptr), 4) == 0 && converts());
  nibbles halved{};
  assert(converts_by_call() && keeps_neighbour(&halved) == 5);
  int number = 0;
  holder refers{number};
  set(&refers);
  assert(number == 8 && counter().run() == 12);
  int pair[2] = {hidden(1), 0}, before = front({pair, 2});
  pair[0] = 5;
  assert(before == 1 && front({pair, 2}) == 5);
  both object;
  assert(static_cast<identity &>(object).same(&object)->own == 2);
  for (int i = 0; i < 64; ++i) cells[i] = i * 100;
  parallel(out, cells, hidden(64));
  for (int i = 0; i < 64; ++i) assert(out[i] == pick(cells[i], cells[i] >> 2, cells[i] >> 3));
  alignas(64) char letters[8];
  cells[0] = 1;
  mixed one{letters[3], cells};
  assert(beside_bit_fields(cells) == 4 && beside_reference(hidden(&one)) == 4 && of_temporary(2) == 3);
}
