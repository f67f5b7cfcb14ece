// Each mistake in the use of a pragma is one error at its line, and all come in one run.
// RUN: not %ir -I %S/Inputs -ferror-limit=0 %s 2>&1 | tee errors | python3 %S/../Inputs/expect.py %s
// RUN: grep -A8 "must be at least 0, not -2" errors | grep 'note: in instantiation of .*late<-2>'
#include "pragmas.h"

template <int N> void late(int n) {
  while (n--) {
#pragma v tune rate=N // error: 'rate' of '#pragma v tune' must be at least 0, not -2
  }
}

void f(int *data, int n) {
  late<1>(n), late<-2>(n);
  while (n--) {
#pragma v tuen // error: unknown pragma 'v tuen'; did you mean 'tune'?
#pragma v tune rtae=2 // error: has no option 'rtae'; did you mean 'rate'?
#pragma v tune kind=fsat // error: must be one of slow, fast, not 'fsat'; did you mean 'fast'?
#pragma v tune rate=1 rate=2 // error: has 'rate' twice
#pragma v tune rate= // error: 'rate' of '#pragma v tune' needs a value
#pragma v tune rate=2.5 // error: must be an integer, not 2.5
#pragma v tune rate=n // error: must be constant expressions
#pragma v hold depth=2 // error: needs a value for 'variable'
#pragma v hold variable=3 // error: must be a variable, not '3'
#pragma v hold variable=data[n++] // error: must be a variable, not 'data[n++]'
#pragma v hold variable=*next() // error: must be a variable, not '*next()'
#pragma v hold variable=daat // error: use of undeclared identifier 'daat'
  }
#pragma lanes 2 // error: '#pragma lanes' cannot stand on a statement
  *data = 0;
  int values[] = {1,
#pragma v tune // error: must stand where a statement or a declaration can
                  2};
  if (n) *data = values[0];
#pragma v tune // error: must stand where a statement or a declaration can
  else *data = 1;
#pragma lanes 2 // error: must stand before its subject
}
#pragma v tune // error: cannot stand outside a function
#pragma v hold variable=f // error: in a function
