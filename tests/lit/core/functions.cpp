// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=annotation --implicit-check-not=umlaut_
// RUN: for std in 11 14 17 23; do umlaut-cxx -std=c++$std -Wall -Wextra -Wpedantic -Werror -S -emit-llvm -o - %s | FileCheck %s --check-prefix=ANY || exit; done
#define TAG(...) [[llvm::function::attribute::named("tag", __VA_ARGS__)]]
template <int... N> TAG("pack", N...) void pack() {}
template <class T, int N> struct box {
  TAG("member", sizeof(T) * N) int get() const { return N; }
  template <int M> TAG("inner", N, M) static void inner() {}
  TAG("outside", N) void outside();
};
template <class T, int N> void box<T, N>::outside() {}
struct base { TAG("constructor") base(); TAG("destructor") virtual ~base(); };
base::base() {}
base::~base() {}
TAG("constexpr") constexpr int twice(int n) { return 2 * n; }
static_assert(twice(2) == 4, "");
TAG("prototype") void prototype();
TAG("operator") bool operator==(const base &, const base &) { return true; }
int use(int n) {
  pack<>(), pack<1, -2, 3>(), box<short, 3>().get(), box<short, 3>::inner<7>(), box<char, 5>().outside(), prototype();
  auto before = [] TAG("lambda before")(int x) { return x; };
  auto after = [n](int x) mutable TAG("lambda after") { return x + ++n; };
  auto bare = [] TAG("lambda bare") { return 1; };
  return before(n) + after(n) + bare() + twice(n);
}
// CHECK-DAG: "tag"="pack"
// CHECK-DAG: "tag"="pack,1,-2,3"
// CHECK-DAG: "tag"="member,6"
// CHECK-DAG: "tag"="inner,3,7"
// CHECK-DAG: "tag"="outside,5"
// CHECK-DAG: "tag"="constructor"
// CHECK-DAG: "tag"="destructor"
// CHECK-DAG: "tag"="constexpr"
// CHECK-DAG: "tag"="prototype"
// CHECK-DAG: "tag"="operator"
// CHECK-DAG: "tag"="lambda before"
// CHECK-DAG: "tag"="lambda after"
// CHECK-DAG: "tag"="lambda bare"
// ANY-COUNT-3: "tag"="lambda
