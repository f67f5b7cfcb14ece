// Other ABIs pass a large struct as a plain pointer, and a thunk takes only the directives of its own function.
// RUN: for target in x86_64-linux-gnu aarch64-linux-gnu riscv64-linux-gnu; do %ir --target=$target -Werror %s | FileCheck %s || exit; done
struct big { long a[8]; };
// CHECK: Function Attrs: {{.*}}memory(argmem: readwrite)
// CHECK-NEXT: declare {{.*}}@declared(
extern "C" [[llvm::function::attribute::memory(none), llvm::function::attribute::speculatable]] long declared(big);
// CHECK-NOT: speculatable
[[llvm::function::attribute::noreturn]] void die();
struct x { virtual ~x(); };
struct r { int r; };
struct s : x, r {};
struct a { virtual r *f(int, ...); };
struct b : a { s *f(int, ...) override; };
long use(big *p) { return declared(*p); }
// RUN: %ir %s | grep -B1 '^define .*@_ZTch' | grep -qx '; Function Attrs: cold mustprogress uwtable'
#ifdef __x86_64__
[[llvm::function::attribute::cold]] s *b::f(int n, ...) { if (n) die(); return nullptr; }
#endif
