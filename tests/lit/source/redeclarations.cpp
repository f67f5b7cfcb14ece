// Clang instantiates these from their first declarations, and takes only the body from the definition.
// RUN: %ir -std=c++26 -Wall -Wextra -Werror -Wno-unused-parameter %s | python3 %S/Inputs/arrived.py %s | FileCheck %s
#include "Inputs/tags.h"
template <class T> struct box { box(T *); void set(T *, T &, int); static void clear(T *); T value; };
// CHECK-DAG: define {{.*}}3set{{.*}}%this, ptr noundef "tag.first" %to, ptr {{.*}}"tag.second" %from, i32 noundef "tag.third" %
template <class T> void box<T>::set(PARAMETER(first) POINTEE(store) T *to, PARAMETER(second) ACCESS(load) T &from, PARAMETER(third) int) { *to = from; }
// CHECK-DAG: define {{.*}}5clear{{.*}}(ptr noundef "tag.static" %
template <class T> void box<T>::clear(PARAMETER(static) T *) {}
template <class T> box<T>::box(PARAMETER(constructor) T *p) : value(*p) {}
template <class T> void early(T *);
void use(int *p) { box<int> one(p); one.set(p, *p, 1), one.clear(p), early(p); }
template <class T> FUNCTION(early) void early(PARAMETER(late) T *) {}

// The fallback body of a pseudo-intrinsic may come later, and be spelled differently.
namespace bits { [[llvm::function::intrinsic("llvm.ctpop")]] int ones(int); }
int bits::ones(const int n) { return n; }
struct bytes { [[llvm::function::intrinsic("llvm.bswap")]] static int swap(int); };
int bytes::swap(int n) { return n; }
template <class T> [[llvm::function::intrinsic("llvm.bitreverse")]] T reverse(T);
template <typename U> U reverse(U n) { return n; }
// CHECK-DAG: call i32 @llvm.ctpop.i32(
// CHECK-DAG: call i32 @llvm.bswap.i32(
// CHECK-DAG: call i32 @llvm.bitreverse.i32(
int mix(int n) { return bits::ones(bytes::swap(reverse(n))); }

// Overloads and namesakes are other functions.
#define NOTHING [[llvm::function::ir("ret void")]]
namespace one::detail { NOTHING void same(); }
namespace two::detail { NOTHING void same(); }
struct apart { NOTHING static void of(int (*)[2]); NOTHING static void of(int (*)[3]); NOTHING void get(); NOTHING void get() const; };
NOTHING void words(unsigned, int);
NOTHING void words(unsigned int);
void namesakes(const apart fixed, int (*row)[3]) { two::detail::same(), apart::of(row), fixed.get(), words(1); }

// One specifier makes a marker of the function for all the others.
[[umlaut::marker::argument(0)]] __attribute__((nothrow)) OBJECT(marked) void mark(void *);
void marked() { int array[3]; mark(array); }
