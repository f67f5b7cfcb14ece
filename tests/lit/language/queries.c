// A project's own macros may wrap a query about what a header defines. Other macros stay as they are.
// RUN: printf '#define HAS(name) \\\n  __has_attribute(name)\n#define BUILT_IN(x) (__has_builtin(x) + 0)\n' >wrappers.h
// RUN: umlaut-cc -I . -Wall -Werror -fsyntax-only %s
#include "wrappers.h"
#pragma umlaut attribute depth(n) = llvm::variable::metadata::named("depth", n)
#pragma umlaut builtin __builtin_v
#define KNOWS(word) HAS(word)
#define GET_ATTRIBUTE(name) name##_value
#define depth_value 4

#if !HAS(depth) || !KNOWS(depth) || HAS(width) || !BUILT_IN(__builtin_v) || GET_ATTRIBUTE(depth) != 4
#error
#endif
_Static_assert(HAS(depth) && GET_ATTRIBUTE(depth) == 4, "");
