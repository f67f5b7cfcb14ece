// RUN: %ir -Wall -Wextra -Werror %s | FileCheck %s --implicit-check-not=umlaut_
#define MARK [[llvm::parameter::attribute::named("here")]]
struct large { long a, b, c; };
struct pair { long a, b; };
struct empty {};
// CHECK-DAG: declare void @plain(i32 noundef, ptr noundef "here")
extern "C" void plain(int, MARK int *);
// CHECK-DAG: declare void @shifted(ptr {{.*}}sret{{[^,]*}}, i64, i64, i32 noundef "here", i64 noundef)
extern "C" large shifted(pair, empty, MARK int n, long = 3);
// CHECK-DAG: declare void @_ZNK4host6memberE4pairi(ptr {{[^,]*}}, i64, i64, i32 noundef "here")
// CHECK-DAG: declare void @_ZN4hostC1E4pairi(ptr {{[^,]*}}, i64, i64, i32 noundef "here")
struct host { host(pair, MARK int); void member(pair, MARK int) const; };
// CHECK-DAG: declare void @_Z7genericIdEvT_Pi(double noundef, ptr noundef "here")
template <class T> void generic(T, MARK int *);
// CHECK-DAG: define {{.*}} @later(i64 %{{[^,]*}}, i64 %{{[^,]*}}, i32 noundef "here" %n)
extern "C" int later(pair, MARK int);
extern "C" int later(pair, int n) { return n; }
// CHECK-DAG: declare void @owned(ptr noalias noundef)
extern "C" void owned([[umlaut::pointee::restrict]] int *);
void use() { plain(0, 0), shifted({}, {}, 0), host({}, 0).member({}, 0), generic(1.0, 0), owned(0); }
