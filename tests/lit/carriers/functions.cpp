// The functions that clang makes of one that the user wrote.
// RUN: %ir -Wall -Wextra -Werror %s | python3 %S/Inputs/tags.py | FileCheck %s
#define TAG(text) [[llvm::function::attribute::named("tag", text)]]
struct left { virtual ~left(); virtual void own(); };
struct right { virtual void shared(); };
struct both : left, virtual right { TAG("constructor") both(); TAG("destructor") ~both(); TAG("method") void shared() override; };
// CHECK-DAG: _ZN4bothC1Ev constructor
// CHECK-DAG: _ZN4bothC2Ev constructor
both::both() {}
// CHECK-DAG: _ZN4bothD0Ev destructor
// CHECK-DAG: _ZN4bothD1Ev destructor
// CHECK-DAG: _ZN4bothD2Ev destructor
both::~both() {}
// CHECK-DAG: _ZN4both6sharedEv method
// CHECK-DAG: _ZTv{{.*}}6sharedEv method
void both::shared() {}
// An empty destructor would be replaced by its base's.
// CHECK-DAG: _ZN7derivedD2Ev empty
struct base { ~base(); int n; };
struct derived : base { TAG("empty") ~derived() {} };
void destroy() { derived one; }
// CHECK-DAG: {{.*}}clEv lambda
// CHECK-DAG: {{.*}}8__invokeEv lambda
void (*pointer)() = [] TAG("lambda") {};
// CHECK-DAG: _Z6clonedv.avx2.0 clones
// CHECK-DAG: _Z6clonedv.default.1 clones
TAG("clones") [[gnu::target_clones("avx2", "default")]] void cloned() {}
// CHECK-DAG: _ZN5outerIiE6methodEv explicit
template <class T> struct outer { TAG("explicit") void method() {} };
template struct outer<int>;
// CHECK-DAG: _Z7specialIcEvv special
template <class> void special() {}
template <> TAG("special") void special<char>() {}
// CHECK-DAG: _Z5greetR6social friend
struct social { TAG("friend") friend void greet(social &) {} TAG("conversion") operator int() { return 0; } };
// CHECK-DAG: _ZN6socialcviEv conversion
int meet(social &one) { return greet(one), one; }
// CHECK-DAG: _Z7guardedv try
TAG("try") void guarded() try { destroy(); } catch (...) {}
// CHECK-DAG: _Z8trailingv trailing
TAG("trailing") auto trailing() -> int (*)(int) { return nullptr; }
