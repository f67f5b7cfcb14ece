// A region is its statement. In each function, the calls of in() are in it and those of out() are not.
// RUN: for flags in -O0 -O2 -g -fsanitize=undefined --target=x86_64-pc-windows-msvc; do \
// RUN:   %ir -Werror $flags %s > t.ll && FileCheck %s < t.ll && not grep -E 'call .*(@out|outer).*!on' t.ll || exit; done
// CHECK-COUNT-14: call void @in({{.*}}!on
// CHECK-NOT: call void @in(
#define ON [[llvm::metadata::named("on")]]
extern "C" {
void in() noexcept, out() noexcept, may_throw();
[[noreturn]] void stop() noexcept;
}
struct outer { ~outer(); };

void endless(int *p) {
  ON while (true) { in(); if (*p) goto done; }
done:
  out();
}
void computed(void *to, int *p) {
  static void *const table[] = {&&inside, &&after};
  ON { in(); goto *table[*p]; inside: in(); }
after:
  out();
}
void entered(int *p) {
  out();
  if (*p) goto middle;
  ON { in(); middle: in(); }
  out();
  switch (*p) ON { case 1: in(); }
  out();
}
// The jump is the only way out of the scope, so clang joins the destructor to its block.
int only_exit(int *p) {
  outer object;
  ON return in(), *p;
}
void exit_before_stop(int *p) {
  outer object;
  if (*p) ON { in(); return; }
  out();
  stop();
}
void handlers(int *p) {
  try {
    may_throw();
    ON { in(); may_throw(); if (*p) return; in(); }
    out();
  } catch (...) { out(); }
  ON try { may_throw(); if (*p) return; in(); } catch (...) { in(); }
  out();
}
void never_returns() {
  ON { in(); stop(); }
}
void nested(int *p) {
  for (;;) {
    out();
    ON { [[llvm::metadata::named("inner")]] if (*p) break; in(); }
    out();
  }
  out();
}
