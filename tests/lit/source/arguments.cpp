// Macros and packs in the names and arguments of directives.
// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s
#define JOIN(a, b) a##b
#define SMALL llvm::function::attribute::minsize
#pragma umlaut attribute acme::small = SMALL
// CHECK-DAG: attributes {{.*}} cold minsize
[[llvm::function::attribute::JOIN(co, ld), acme::small]] void pasted() {}

template <int A, int B> constexpr int sum = A + B;
// CHECK-DAG: "compared"="1,1,3,0"
template <int A, int B> [[llvm::function::attribute::named("compared", +(A < B), B > -A ? 1 : 0, sum<A, B>, A < B ? 0 : 1)]] void compared() {}
// CHECK-DAG: "split"="4,5"
template <int A, int B> [[llvm::function::attribute::named("split", A < B ? 4 : 0, B > -A ? 5 : 0)]] void split() {}

#pragma umlaut attribute acme::all(x...) = umlaut::check::that(((x > 0) && ...), "not positive"), \
    llvm::function::attribute::named("folds", (100 - ... - x), (x - ...), sizeof...(x), (x * 2)...)
// CHECK-DAG: "folds"="91,3,3,10,6,2"
[[acme::all(5, 3, 1)]] void listed() {}
// CHECK-DAG: "folds"="92,4,3,10,4,2"
template <int... N> [[acme::all(5, N...)]] void expanded() {}
void use() { compared<1, 2>(), split<1, 2>(), expanded<2, 1>(); }
