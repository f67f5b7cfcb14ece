// `restrict(per_object)` tells objects of one class apart where they surely are different objects, and nowhere else.
// RUN: for flags in '' -g --target=aarch64-linux-gnu --target=i686-linux-gnu --target=x86_64-pc-windows-msvc; do \
// RUN:   umlaut-cxx -std=c++20 -O2 $flags -Wall -Werror -S -emit-llvm %s -o - | FileCheck %s || exit; done
// RUN: for flags in -O0 -O2 '-O0 --umlaut-check' '-O2 --umlaut-check'; do umlaut-cxx -DRUN -std=c++20 $flags %s -o %t && %t || exit; done
#ifdef RUN
#include <optional>
#include <variant>
#endif
struct View {
  [[umlaut::pointee::restrict(per_object)]] int *p;
  int n;
  int &operator()(int i) const { return p[i]; }
  int size() const { return n; }
  int *begin() const { return p; }
  View from(int i) const { return {p + i, n - i}; }
};
struct Grid { int rows, columns, pitch; View cells; int &at(int y, int x) const { return cells(y * pitch + x); } };
struct Built { explicit Built(int *start) : p(start) {} int &operator*() const { return *p; } [[umlaut::pointee::restrict(per_object)]] int *p; };
struct Pair { View to, from; };
template <class F> auto call(F f) { return f(); }
template <class F> [[gnu::noinline]] int beside(int *p, F f) { *p = 1; f(); return *p; }
inline void set(View v, int value) { v(0) = value; }
[[gnu::noinline]] int *same(View v) { int *volatile p = v.p; return p; }
[[gnu::noinline]] void exchange(Pair &pair) { View old = pair.to; pair.to = pair.from; pair.from = old; }
View stash;
int kept;

// Each stores 7, stores through another view, and reads the 7 back.
#define APART(one, other) ((one) = 7, (other) = 2, (one))
extern "C" {
// CHECK-LABEL: @in_memory(
// CHECK: ret i32 7
int in_memory(Pair &pair) { return APART(pair.to(0), pair.from(0)); }
// CHECK-LABEL: @locals(
// CHECK: ret i32 7
int locals(int *x, int *y) { View a{x, 1}, b{y, 1}; return APART(a(0), b(0)); }
// CHECK-LABEL: @halves(
// CHECK: ret i32 7
int halves(int *x, int n) { Built a(x), b(x + n); return APART(*a, *b); }
// CHECK-LABEL: @captured(
// CHECK: ret i32 7
int captured(int *x, int *y) { View a{x, 1}, b{y, 1}; return call([=] { return APART(a(0), b(0)); }); }
// CHECK-LABEL: @by_reference(
// CHECK: ret i32 7
int by_reference(int *x, int *y) { View a{x, 1}, b{y, 1}; return call([&] { return APART(a(0), b(0)); }); }
// CHECK-LABEL: @parameters(
// CHECK: ret i32 7
int parameters(View a, View b) { return APART(a(0), b(0)); }
// CHECK-LABEL: @beside_pointer(
// CHECK: ret i32 7
int beside_pointer(View a, int *p) { return APART(*p, *a.from(1).begin()); }
// CHECK-LABEL: @passed_on(
// CHECK: ret i32 7
int passed_on(View a, View b) {
#ifdef _MSC_VER
  b.begin();  // A parameter that is passed by its address shows no type, so it counts only once it is read.
#endif
  set(a, 7), set(b, 2);
  return a(0);
}
}
// CHECK-LABEL: define {{.*}}large
// CHECK: ret i32 7
int large(Grid a, Grid b) { return APART(a.at(1, 1), b.at(0, 0)); }

// In each of these, both are the same element.
#define TEST(name, parameters, ...) [[gnu::noinline]] int name parameters { __VA_ARGS__; }
TEST(references, (const View &a, const View &b), return APART(a(0), b(0)))
TEST(copy, (View a), View b = a; return APART(a(0), b(0)))
TEST(copy_of_reference, (const View &a), View b = a; return APART(a(0), b(0)))
TEST(copy_of_member, (const Pair &pair), View b = pair.from; return APART(pair.from(0), b(0)))
TEST(copy_of_large, (Grid a), Grid b = a; return APART(a.at(0, 0), b.at(0, 0)))
TEST(part, (View a, int zero), View b = a.from(zero); return APART(a(0), b(0)))
TEST(returned, (View a), int *p = same(a); return APART(a(0), *p))
TEST(stashed, (View a, View &other), stash = a; return APART(a(0), other(0)))
TEST(stashed_large, (Grid a, Grid *to, const Grid *from), *to = a; return APART(a.at(0, 0), from->at(0, 0)))
TEST(chosen, (View a, View b, bool first), View c = first ? a : b; return APART(a(0), c(0)))
TEST(in_turn, (int *x, int *y), { View a{x, 1}; a(0) = 7; } { View b{y, 1}; b(0) = 2; } return *x)
TEST(set_again, (int *x, int *y), View a{x, 1}; a(0) = 7; a = {y, 1}; a(0) = 2; a = {x, 1}; return a(0))
TEST(exchanged, (Pair &pair), pair.to(0) = 7; exchange(pair); pair.from(0) = 2; exchange(pair); return pair.to(0))
TEST(in_loop, (int *x, int *y, int n), for (int i = 0; i < n; ++i) { View a{i ? y : x, 1}; a(0) = i ? 2 : 7; } return *x)
TEST(in_closure, (View a), return beside(a.begin(), [=] { a(0) = 2; }))
struct Several { View all[2]; };
TEST(unsplit, (Several s, int i), Several t = s; return APART(s.all[0](0), t.all[i](0)))
TEST(same_start, (int *x), View a{x, 1}; int *p = a.p; View b = a; b = a.from(0); return APART(*p, b(0)))
TEST(in_cycle, (int *x, int *y, int i), if (i) goto b; a: { View v{i ? y : x, 1}; v(0) = i ? 2 : 7; } if (i) return *x;
  b: ++i; goto a)
struct Owner { View view; ~Owner() { view.n = 0; } };
TEST(destroyed, (Owner &owner), owner.view(0) = 7; owner.~Owner(); kept = 2; return kept)
TEST(speculated, (View a, bool first), int own = 0; a(0) = 2; const int *p = first ? &own : &kept; return *p + a(0))
#ifdef RUN
TEST(let_go, (std::optional<View> &held), (*held)(0) = 7; held.reset(); kept = 2; int &old = kept; held = View{&old, 1};
  return (*held)(0))
TEST(other_alternative, (), std::variant<View, char> held = View{&kept, 1}; std::get<0>(held)(0) = 7; held = 'c'; kept = 2;
  return kept)
#endif

#define EXPECT(...) { [[maybe_unused]] View v{x, 2}, w{y, 2}; if ((__VA_ARGS__) != 2) return __LINE__ % 100; }
int x[2], y[2];
int main() {
  EXPECT(references(v, v)) EXPECT(copy(v)) EXPECT(copy_of_reference(v))
  EXPECT(copy_of_member({v, w})) EXPECT(copy_of_large({1, 1, 1, v}))
  EXPECT(part(v, 0)) EXPECT(returned(v)) EXPECT(stashed(v, stash))
  Grid spare{};
  EXPECT(stashed_large({1, 1, 1, v}, &spare, &spare))
  EXPECT(chosen(v, w, true))
  EXPECT(in_turn(x, x)) EXPECT(set_again(x, x)) EXPECT(in_loop(x, x, 2))
  EXPECT(in_closure(v))
  EXPECT(unsplit({v, w}, 0)) EXPECT(same_start(x)) EXPECT(in_cycle(x, x, 0))
  union Room { Owner owner; ~Room() {} } room{{{&kept, 1}}};
  EXPECT(destroyed(room.owner)) EXPECT(speculated({&kept, 1}, true))
#ifdef RUN
  std::optional<View> held = View{&kept, 1};
  EXPECT(let_go(held)) EXPECT(other_alternative())
#endif
  Pair pair{{x, 2}, {y, 2}};
  return exchanged(pair) != 2;
}
