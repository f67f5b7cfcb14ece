// The ways in which a declaration can come by a decorated type.
// RUN: %ir -std=c++26 -Wall -Wextra -Werror -Wno-unused-parameter %s | python3 %S/Inputs/arrived.py %s | FileCheck %s
#include "Inputs/tags.h"
namespace library { using pointer PARAMETER(alias) = int *; }
namespace other { using pointer = char *; }
using library::pointer;
// CHECK: define {{.*}}imported{{.*}}"tag.alias"
void imported(pointer) {}
// CHECK: define {{.*}}shadowed{{.*}}(ptr noundef %
namespace inner { using other::pointer; void shadowed(pointer) {} }
typedef int *twice PARAMETER(twice);
typedef int *twice;
void redeclared(twice) {}
using made RESULT(lambda) = int *;
int *lambda() { return []() -> made { return nullptr; }(); }
struct RESULT(conversion) handle { long value; };
struct owner { operator handle(); };
long convert(owner one) { return handle(one).value; }

template <int N> struct [[llvm::parameter::attribute::named("size", N)]] sized { long value; void add(sized) {} };
// CHECK: define {{.*}}computed{{.*}}"size"="5"
void computed(decltype(sized<5>{})) {}
template <int N> using doubled = sized<2 * N>;
template <int N> void dependent(doubled<N>) {}
// CHECK: define {{.*}}3add{{.*}}"size"="3"
// CHECK: define {{.*}}dependent{{.*}}"size"="8"
void use() { sized<3>().add({}), dependent<4>({}); }
template <int N> struct [[llvm::variable::annotation("deduced", N)]] deduced { deduced(int); int value; };
deduced(int) -> deduced<9>;
// RUN: %ir %s | grep deduced9
deduced guided(1);
struct outer { struct OBJECT(nested) nested { int value; } field; } object;
int &nested() { return object.field.value; }
// RUN: (cat %s; printf 'void\xc2\xa0spaced(pointer\xe3\x80\x80p) {}') | %ir -w -I %S -x c++ - | grep 'spaced.*tag.alias'
