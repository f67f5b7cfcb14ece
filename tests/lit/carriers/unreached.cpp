// What is in use and has nothing in the IR.
// RUN: . %S/../Inputs/release.sh
// RUN: umlaut-cxx -std=c++20 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
struct plain { [[llvm::function::attribute::cold]] plain() = default; int n; }; // warning: trivial
extern "C" [[llvm::function::attribute::cold]] double fabs(double); // warning: into instructions
// This one takes effect in the unit that defines it.
struct far { [[llvm::function::attribute::cold]] virtual void method(); };
int use(far *p) {
  plain one;
  [[llvm::metadata::range(0, 9)]] constexpr int folded = 3; // warning: there is no load
  p->method();
  return one.n = folded + fabs(1.5);
}

// RUN: echo 'struct s { [[llvm::variable::metadata::named("m")]] static const int n; }; [[clang::sycl_external]] const int *f() { return &s::n; }' > %t.cpp
// RUN: if needs 22; then umlaut-cxx -fsycl -fsycl-device-only -c %t.cpp -o %t.bc 2>&1 | grep "warning: .*emitted its subject without it"; fi
