// Where clang offers no route.
// RUN: not umlaut-cxx -std=c++26 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
#define ON [[llvm::metadata::named("on")]]
struct bits { ON int field : 3; }; // error: a bit-field
struct pair { int a, b; };
int binding(pair p) { auto [a ON, b] = p; return a + b; } // error: one name of a structured binding
int last(int *p) { return ({ ON *p; }); } // error: gives its value
extern "C" void target() {}
[[llvm::function::attribute::cold, gnu::alias("target")]] void other(); // error: an alias
struct abstract { [[llvm::function::attribute::cold]] virtual void method() = 0; }; // error: pure virtual
struct [[llvm::variable::annotation("x")]] declared; // error: the definition of a class
enum [[llvm::function::attribute::cold]] colour { red }; // error: cannot stand on
void (*callback)([[llvm::parameter::attribute::nonnull]] int *); // error: a parameter of a function
void captures(int n) { [ON n] { return n; }(); } // error: 
