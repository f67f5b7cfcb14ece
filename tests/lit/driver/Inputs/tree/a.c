#include "p.h"
const char *name = __FILE__;
#ifdef __UMLAUT__
[[llvm::function::attribute::named("in-source")]]
#endif
int sum(const int *p, int n) {
  int s = 0;
  for (int i = 0; i < n; ++i) s += twice(p[i]);
  return s;
}
