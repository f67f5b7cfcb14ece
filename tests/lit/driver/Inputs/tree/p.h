#pragma once
#ifdef __UMLAUT__
[[llvm::function::attribute::named("in-header")]]
#endif
static inline int twice(int x) { return 2 * x; }
