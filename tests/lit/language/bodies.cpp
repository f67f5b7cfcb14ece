// What the body of a definition can say: conditions, packs, defaults and other targets.
// RUN: %ir -Wall -Wextra -Werror %s >out.ll && FileCheck %s <out.ll
#pragma umlaut attribute v::unroll(n: int(0)) on loop = \
    if (n == 1) llvm::metadata::loop::unroll::disable else llvm::metadata::loop::unroll::count(n)
#pragma umlaut attribute v::pairs(names...: string, values...) = \
    { if (!umlaut::in(names, "")) llvm::function::attribute::named(names, values) }...
#pragma umlaut attribute v::shape(rows: int = 1, columns: int = rows + 1, order: {row, column} = row, packed: flag) = \
    llvm::function::attribute::named("shape", {rows, "x", columns, " ", #order, " ", order, " ", packed})
#pragma umlaut attribute v::reads(index: int(1)) = on parameter(index - 1) llvm::parameter::attribute::readonly
#pragma umlaut attribute v::inlined = default llvm::function::attribute::alwaysinline
#pragma umlaut attribute v::leaf(n) = on caller llvm::function::attribute::named("calls", n)
#pragma umlaut attribute v::paced(n) = on loop llvm::metadata::loop::named("pace", n)
#pragma umlaut attribute v::pin(x: object) on statement = on object(x) llvm::variable::metadata::named("pinned")
#pragma umlaut attribute v::port on parameter = on sideeffect { \
    llvm::call::bundle("port", umlaut::subject(), umlaut::chars("ab"), umlaut::i8(1)), llvm::call::attribute::cold }
#pragma umlaut attribute v::stream on pointee = llvm::pointee::metadata::nontemporal
#pragma umlaut annotation v_level(n: int) = llvm::function::attribute::named("level", n)

#pragma umlaut attribute v::total(all...: int) = llvm::function::attribute::named("total", (all + ... + 0), sizeof...(all))
template <int... All> [[v::total(All...)]] void totalled() {}
template void totalled<1, 2, 4>();

template <int N> void unrolled(int n) { [[v::unroll(N)]] while (n--) {} }
template void unrolled<1>(int);
template void unrolled<4>(int);

struct Speed { static constexpr const char *name = "speed"; static constexpr int value = 3; };
struct Small { static constexpr const char *name = "small"; static constexpr decltype(nullptr) value = nullptr; };
struct None { static constexpr const char *name = ""; static constexpr bool value = true; };
// CHECK: define {{.*}}listedIJ5Speed{{.*}} #[[#LISTED:]]
template <class... All> [[v::pairs(All::name..., All::value...)]] void listed() {}
template void listed<Speed, None, Small>();
template void listed<>();

extern "C" {
// CHECK: define {{.*}} @plain() #[[#PLAIN:]]
[[v::shape]] void plain() {}
// CHECK: define {{.*}} @named() #[[#NAMED:]]
[[v::shape(4, packed, order = COLUMN)]] void named() {}
// CHECK: define {{.*}} @copy(ptr noundef %to, ptr noundef readonly %from)
// CHECK: store i32 %{{.*}} !nontemporal
[[v::reads(2)]] void copy(int [[v::stream]] *to, int *from) { *to = *from; }
// CHECK: define {{.*}} @yields() #[[#YIELDS:]]
[[v::inlined, llvm::function::attribute::noinline, llvm::function::attribute::named("yields")]] void yields() {}

[[v::leaf(2), v::paced(5)]] static void helper() {}
// CHECK: define {{.*}} @caller(i32 noundef %n) #[[#CALLER:]]
// CHECK: %kept = alloca {{.*}} !pinned
// CHECK: call void @llvm.sideeffect() #[[#COLD:]] [ "port"(i32 %n, [2 x i8] c"ab", i8 1) ]
void caller([[v::port]] int n) {
  int kept = 0;
  [[v::pin(kept)]] while (n-- > kept) helper();
}

// CHECK: define {{.*}} @annotated() #[[#ANNOTATED:]]
__attribute__((annotate("v_" "level", 3))) void annotated() {}
// CHECK: define {{.*}} @pushed() #[[#ANNOTATED]]
#pragma clang attribute push(__attribute__((annotate("v_level", 3))), apply_to = function)
void pushed() {}
#pragma clang attribute pop
}

// CHECK-DAG: "total"="7,3"
// CHECK-DAG: attributes #[[#LISTED]] = {{.*}} "small" "speed"="3"
// CHECK-DAG: attributes #[[#PLAIN]] = {{.*}} "shape"="1x2 row 0 false"
// CHECK-DAG: attributes #[[#NAMED]] = {{.*}} "shape"="4x5 column 1 true"
// CHECK-DAG: attributes #[[#YIELDS]] = { mustprogress noinline {{.*}} "yields"
// CHECK-DAG: attributes #[[#CALLER]] = {{.*}} "calls"="2"
// CHECK-DAG: attributes #[[#COLD]] = { cold }
// CHECK-DAG: attributes #[[#ANNOTATED]] = {{.*}} "level"="3"
// CHECK: !{!"llvm.loop.unroll.disable"}
// CHECK: !{!"llvm.loop.unroll.count", i32 4}
// CHECK: !{!"pace", i32 5}
