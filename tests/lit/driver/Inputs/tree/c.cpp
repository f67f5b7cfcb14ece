#include "p.h"
struct Guard {
  virtual ~Guard();
};
template <class T>
#ifdef __UMLAUT__
[[llvm::function::attribute::named("in-template", sizeof(T))]]
#endif
T call(T (*f)(T), T x) {
  Guard guard;
  return f(x) + twice(1);
}
long use(int (*f)(int), long (*g)(long)) { return call(f, 1) + call(g, 2L); }
