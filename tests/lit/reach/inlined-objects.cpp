// With `umlaut::region::inlined`, a directive on an object follows its pointer into and out of inline functions.
// RUN: for flags in '' -g --target=aarch64-linux-gnu; do umlaut-cxx -std=c++20 -O1 $flags -Wall -Werror -S -emit-llvm %s -o - | FileCheck %s || exit; done
// RUN: umlaut-cxx -std=c++20 -O0 -S -emit-llvm %s -o %t.ll && grep -q 'store i32 11, .*!acme.far' %t.ll && not grep -E 'umlaut\.|ptr.annotation' %t.ll
// RUN: umlaut-cxx -std=c++20 -DWRONG -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
#define FAR umlaut::region::inlined, llvm::pointee::metadata::named("acme.far")
template <class T> struct iterator {
  T *at;
  explicit iterator(T *const &start) : at(start) {}
  T &operator*() const { return *at; }
  iterator &operator++() { ++at; return *this; }
  bool operator!=(const iterator &other) const { return at != other.at; }
};
template <class It, class T> void fill(It first, It last, const T &value) { for (; first != last; ++first) *first = value; }
template <class T> struct span { T *data; long size; T &operator[](long i) const { return data[i]; } };
struct stream {
  [[FAR]] int *p;
  long size;
  int &operator[](long i) const { return p[i]; }
  int &front() const { return (*this)[0]; }
  iterator<int> begin() const { return iterator<int>(p); }
  iterator<int> end() const { return iterator<int>(p + size); }
  span<int> rest() const { return {p + 1, size - 1}; }
};
struct [[FAR]] whole { int *p; int &operator*() const { return *p; } };
using far_ptr [[FAR]] = int *;
struct counter { int value; void bump() { __atomic_fetch_add(&value, 1, __ATOMIC_RELAXED); } };
struct statistics { [[umlaut::region::inlined, llvm::metadata::named("acme.fine")]] counter hits; counter misses; };
inline int &either(bool first, int &a, int &b) { return first ? a : b; }

extern "C" {
// CHECK-LABEL: @deep(
// CHECK: load ptr, {{[^!]*(!dbg ![0-9]+, )?!tbaa ![0-9]+$}}
// CHECK: store i32 11, {{.*}}!acme.far
void deep(stream &s) { s.front() = 11; }
// CHECK-LABEL: @kept(
// CHECK: store i32 12, {{.*}}!acme.far
void kept(stream s) { int &slot = s[3]; slot = 12; }
// CHECK-LABEL: @iterated(
// CHECK: store i32 13, {{.*}}!acme.far
void iterated(stream &s) { fill(s.begin(), s.end(), 13); }
// CHECK-LABEL: @ranged(
// CHECK: store i32 14, {{.*}}!acme.far
void ranged(stream &s) { for (int &x : s) x = 14; }
// CHECK-LABEL: @viewed(
// CHECK: store i32 15, {{.*}}!acme.far
void viewed(stream &s) { s.rest()[2] = 15; }
// CHECK-LABEL: @of_class(
// CHECK: store i32 16, {{.*}}!acme.far
void of_class(whole w) { *w = 16; }
// CHECK-LABEL: @of_alias(
// CHECK: store i32 17, {{.*}}!acme.far
void of_alias(far_ptr p, long n) { fill(p + 0, p + n, 17); }
// CHECK-LABEL: @of_parameter(
// CHECK: store i32 18, {{.*}}!acme.far
void of_parameter([[FAR]] span<int> s) { s[1] = 18; }
// CHECK-LABEL: @counted(
// CHECK: atomicrmw {{.*}}!acme.fine
void counted(statistics &s) { s.hits.bump(); }

// CHECK-LABEL: @others(
// CHECK-NOT: !acme
// CHECK: ret void
void others(statistics &s, stream &far, span<int> near, int *p, long n, bool first) {
  s.misses.bump();
  near[1] = 1;
  fill(iterator<int>(p), iterator<int>(p + n), 2);
  either(first, far[0], *p) = 3;
}
}

#ifdef WRONG
struct unfollowed {
  [[llvm::pointee::metadata::named("acme.far")]] int *p; // warning: put 'umlaut::region::inlined' beside it
  int &operator[](int i) { return p[i]; }
};
void lost(unfollowed &s) { s[0] = 1; }
#endif
