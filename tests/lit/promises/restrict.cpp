// Each of these keeps C's rules, and goes wrong if an access is set apart without proof.
// RUN: for level in 0 2 3; do umlaut-cxx -std=c++20 -Wall -Werror -O$level %s -o %t && %t || exit; done
// RUN: umlaut-cxx -std=c++20 -O2 -S -emit-llvm -o - %s | FileCheck %s
#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <variant>
#define RESTRICT [[umlaut::pointee::restrict]]
#define TEST extern "C" [[gnu::noinline]]
struct view { RESTRICT int *data; int size; int length() const { return size; } };
struct two { RESTRICT int *a, *b; };
struct node { RESTRICT node *next; int value; };
struct box { int *inside; };
[[gnu::noinline]] int *take(int *&cursor) { return cursor; }
int global[2];

TEST int by_address(int *x) { RESTRICT int *p = x; int *q = take(p); *p = 1; *q = 2; return *p; }
TEST int by_bytes(int *x, int i) { RESTRICT int *p = x; int *q; std::memcpy(&q, &p, sizeof q); *p = 1; q[i] = 2; return *p; }
TEST int by_difference(int *x, int *same) { RESTRICT int *p = x; *p = 1; same[p - x] = 2; return *p; }
TEST int by_closure(int *x, int i) {
  RESTRICT int *p = x;
  return [p](int *q) __attribute__((noinline)) { *p = 1; *q = 2; return *p; }(p + i);
}
TEST int outlived(int *x, int *y) {
  auto later = [&] { RESTRICT int *p = x; return [p, y]() __attribute__((noinline)) { *p = 1; *y = 2; return *p; }; }();
  return later();
}
TEST int of_reference(box *boxes, int *other) { RESTRICT box &b = *boxes; *b.inside = 1; *other = 2; return *b.inside; }
TEST int short_lived(int *q, int i) { q[0] = 1; { view v{q, 1}; v.data[i] = 2; } return q[0]; }
TEST int set_later(view *v, int i) { global[i] = 2; v->data = global; return v->data[0]; }
TEST int swapped(two &t, int i) { t.a[0] = 1; std::swap(t.a, t.b); t.b[i] = 2; std::swap(t.a, t.b); return t.a[0]; }
two shared;
TEST int of_global(two *same) { *shared.a = 1; *same->a = 2; return *shared.a; }
TEST int listed(node *first, node *second) { first->next->value = 1; second->value = 2; return first->next->value + !!second->next; }

// The life of a field may end with no destructor to call.
TEST int after_reset(std::optional<view> &v, int i) { v->data[i] = 2; v.reset(); return global[0]; }
TEST int after_emplace(std::variant<view, long> &v, view &in, int i) { in.data[i] = 3; v = 0L; return global[0]; }
TEST int after_destroy(view *v, int i) { v->data[i] = 4; std::destroy_at(v); return global[0]; }
TEST int after_destructor(view *v, int i) { v->data[i] = 5; v->~view(); return global[0]; }
union { view v; long number; } either;
TEST int after_change(int i) { either.v.data[i] = 6; either.number = 0; return global[0]; }
// CHECK-LABEL: @after_reset(
// CHECK-NOT: @global,{{.*}}!noalias
// CHECK-LABEL: @rows_change_places(

// What holds for one iteration is not applied to the next.
TEST int rows_change_places(int *a, int *b, int n, int width) {
  *b = 7;
  for (int i = 0;; ++i) {
    RESTRICT int *p = a;
    if (i >= n) return *b;
    for (int x = 0; x < width; ++x) p[x] = 42 + i;
  }
}

// What is proven is still used: a call that sets no pointer ends no promise, and a lambda that runs at once shares it.
// CHECK-LABEL: @with_accessor(
// CHECK-NOT: memcheck
// CHECK: store <4 x i32>
TEST void with_accessor(const view &out, const view &in) { for (int i = 0; i < 64; ++i) out.data[i] = global[1] + in.length() * 0 + i; }
// CHECK-LABEL: @made_here(
// CHECK: ret i32 1
TEST int made_here(int *x, int *y) { view v{x, 1}; *v.data = 1; *y = 2; return *v.data; }
// CHECK-LABEL: @advancing(
// CHECK: ret i32 1
TEST int advancing(two &t) { *t.a++ = 1; *t.b = 2; return t.a[-1]; }
// CHECK-LABEL: @by_copies(
// CHECK-NOT: memcheck
// CHECK: store <4 x i32>
TEST void by_copies(two *t, int n) { const int *from = t->a + 1; int *to = t->b; while (n--) *to++ = *from++ * 3; }
// CHECK-LABEL: @by_rows(
// CHECK-NOT: memcheck
// CHECK: store <4 x i32>
TEST void by_rows(int *out, const int *in, int height, int width) {
  for (int y = 0; y < height; ++y) {
    RESTRICT int *row = out + y * width;
    for (int x = 0; x < width; ++x) row[x] += in[x];
  }
}
// A loop with no long loop inside it gets no fence, which would keep it from being vectorised.
// CHECK-LABEL: @by_pixels(
// CHECK-NOT: call void asm
// CHECK: store <{{[0-9]+}} x i32>
TEST void by_pixels(int *image, int n) {
  for (long i = 0; i < n; ++i) {
    RESTRICT int *pixel = image + 2 * i;
    for (int c = 0; c < 2; ++c) pixel[c] += 1;
  }
}

int main(int one, char **) {
  int x = 0, y = 0, zero = one - 1;
  box b{&x};
  view v{};
  two t{&x, &y};
  node second{nullptr, 0}, first{&second, 0};
  assert(by_address(&x) == 2 && by_bytes(&x, zero) == 2 && by_difference(&x, &x) == 2 && by_closure(&x, zero) == 2);
  assert(outlived(&x, &x) == 2 && of_reference(&b, &x) == 2 && short_lived(&x, zero) == 2 && set_later(&v, zero) == 2);
  shared = t;
  assert(of_global(&shared) == 2);
  assert(swapped(t, zero) == 2 && listed(&first, first.next) == 2);
  assert(rows_change_places(&x, &x, one, one) == 42);
  std::optional<view> optional = v;
  std::variant<view, long> variant = v;
  view one_more = v;
  either.v = v;
  assert(after_reset(optional, zero) == 2 && after_emplace(variant, std::get<0>(variant), zero) == 3);
  assert(after_destroy(&v, zero) == 4 && after_destructor(&one_more, zero) == 5 && after_change(zero) == 6);
}
