#pragma once
template <class T> [[llvm::function::attribute::named("width", sizeof(T))]] T first([[llvm::parameter::attribute::nonnull]] T *p, int n) {
  [[llvm::metadata::loop::unroll::count(4)]] for (int i = 1; i < n; ++i)
    [[llvm::metadata::nontemporal]] p[i] = 0;
  [[llvm::metadata::named("local")]] T next = p[1];
  [[llvm::metadata::named("result")]] return *p + next;
}
struct device { [[llvm::metadata::named("field")]] int state; };
inline int state(device *d) { return d->state; }
