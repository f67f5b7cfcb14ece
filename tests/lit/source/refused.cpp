// RUN: not umlaut-cxx -std=c++20 -c %s -o %t.o 2>&1 | python3 %S/../Inputs/expect.py %s
#pragma umlaut atribute acme::typo = cold // error: unknown kind of definition 'atribute'
#pragma umlaut attribute acme::unused = llvm::function::attribute::colt // error: did you mean 'llvm::function::attribute::cold'
#pragma umlaut attribute acme::one(n) = llvm::function::attribute::alignstack(n)
template <int... N> [[acme::one(N...)]] void pack(); // error: a pack cannot be expanded into the parameter 'n'
[[llvm::variable::annotation("x")]] int variable, function(int); // error: cannot stand on a function
struct thing {};
[[llvm::function::attribute::cold]] thing object; // error: cannot stand on a variable
template <class T> struct box { template <class... A> void put(A...); };
template <class T> template <class... A> void box<T>::put([[llvm::parameter::attribute::noundef]] A...) {} // error: on a pack outside its class
struct unread { [[umlaut::check::that(sizeof(int) == 1, "too wide")]] int field; }; // error: too wide
template <[[llvm::metadata::nontemporal]] int N> void header(); // error: cannot stand here
int initialised = [[llvm::metadata::nontemporal]] 1; // error: cannot stand here
struct member { int n; member(int *p) : [[llvm::metadata::nontemporal]] n(*p) {} }; // error: cannot stand here
void elsewhere([[llvm::pointee::metadata::nontemporal]] int *); void call() { elsewhere(nullptr); } // warning: no effect
void guessed([[llvm::noalias]] int *) {} // error: did you mean 'llvm::parameter::attribute::noalias'
