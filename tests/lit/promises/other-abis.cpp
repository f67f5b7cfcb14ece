// What Microsoft's ABI, WebAssembly's and i386's make of the source.
// REQUIRES: clang-19-or-later
// BECAUSE: the attribute `range` came then
// RUN: %ir --target=x86_64-pc-windows-msvc -fno-rtti %s | FileCheck %s --check-prefixes=CHECK,MS
// RUN: %ir --target=wasm32 %s | FileCheck %s
// RUN: %ir --target=i386-linux-gnu %s | FileCheck %s --check-prefixes=CHECK,I386
// RUN: %ir --target=i686-pc-windows-msvc -fno-rtti %s | FileCheck %s --check-prefix=FAST
#define FUNCTION llvm::function::attribute
int square(int) noexcept;
struct base { virtual ~base(); };
struct any { template <class T> any(T) noexcept; };
// CHECK-LABEL: @implied(
// CHECK: call {{.*}}square{{.*}} [[NONE:#[0-9]+]]
// CHECK-NOT: call {{.*}} [[NONE]]{{$}}
// CHECK: ret void
extern "C" void implied(base *p) { [[FUNCTION::memory(none)]] { any made(square(1)); delete p; } }

// MS: declare {{.*}}@"??0derived@@QEAA@HH@Z"(ptr {{[^,]*}}, i32 noundef range(i32 5, 10), i32 noundef, i32 noundef)
struct empty {};
struct derived : virtual empty { derived([[llvm::parameter::attribute::range(5, 10)]] int, int); };
void make() { derived one(5, 100); }

// MS: Function Attrs: {{.*}}memory(argmem: readwrite)
// MS-NEXT: define {{.*}}@"??$?RH@<lambda
int generic(int k) { return [k] [[FUNCTION::memory(none)]] (auto x) { return k + x; }(1); }

// MS: define {{.*}}@"?get@covariant@@QEAA{{.*}}(ptr noundef %this, ptr noundef %p)
struct left { long long x; };
struct right { long long y; };
struct both : left, right {};
struct getter { virtual right *get(both *); };
struct covariant : getter { both *get(both *) override; } object;
both *covariant::get([[llvm::parameter::attribute::returned]] both *p) { return p; }

// I386: Function Attrs: {{.*}}memory(read){{ }}
// I386-NEXT: define {{.*}}@front(ptr %all.0
struct span { const int *p; int n; };
extern "C" [[FUNCTION::memory(read, argmem: none)]] int front(span all) { return *all.p; }
// I386: !{i32 0, i32 256}
[[llvm::variable::metadata::absolute_symbol(0, 256)]] extern char port[];
char *get_port() { return port; }

#ifdef _M_IX86
// FAST: declare {{.*}}@"?fast@{{.*}}(i32 inreg noundef, i32 inreg noundef, ptr inalloca
struct copied { copied(); copied(const copied &); int x; };
void __fastcall fast(float, [[llvm::parameter::attribute::range(5, 10)]] int, int, copied);
void call_fast() { fast(1, 5, 100, {}); }
#endif
