// What no kernel can take is an error where the user's function starts.
// RUN: not umlaut build %s --target spir -o out.bc 2>&1 | python3 %S/../Inputs/expect.py %s && test ! -e out.bc
#include "Inputs/prefix/include/sycl/library.hpp"

struct __attribute__((sycl_special_class)) Bare { int *pointer; };
struct __attribute__((sycl_special_class)) Referring { void __init(int &) {} };
union Either { sycl::annotated<int, 8> handle; int number; };
struct Wide { long double real; };

template <int, class Body> __attribute__((sycl_kernel)) void unnamed(const Body &) {} // error: first parameter is a type
template <class Name, class Body> __attribute__((sycl_kernel)) void two(const Body &body, int) { body(); }
struct Counter {
  int count;
  template <class Name, class Body> __attribute__((sycl_kernel)) void launch(const Body &body) { body(count); }
};
template <class T> struct __attribute__((sycl_special_class)) Made { Made(T); void __init(T) {} };

void host(int n, Bare bare, Referring referring, Either either, Wide wide) {
  launch<class Reference>([&] { ++n; }); // error: cannot take 'n' by reference
  launch<class NoInit>([bare] { (void)bare; }); // error: 'Bare' has no '__init'
  launch<class ByValue>([referring] { (void)referring; }); // error: take its parameters by value
  launch<class Union>([either] { (void)either; }); // error: a union that holds a special class
  launch<class Long>([wide] { (void)wide; }); // error: 'long double'
  launch<class Twice>([] {}), launch<class Twice>([] {}); // error: another kernel already has the name
  Counter().launch<class This>([](int) {}); // error: cannot use its 'this'
  launch<class NoDefault>([made = Made<int>(1)] { (void)made; }); // error: needs a public default constructor
  two<class Two>([] {}, 1); // error: a launcher must take
}
