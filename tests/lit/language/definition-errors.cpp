// Mistakes in definitions, and in the uses of typed parameters.
// RUN: not %ir -ferror-limit=0 %s 2>&1 | python3 %S/../Inputs/expect.py %s
#pragma umlaut atribute v::a = llvm::function::attribute::cold // error: unknown kind of definition 'atribute'
#pragma umlaut attribute v::b(n: itn) = llvm::function::attribute::cold // error: unknown type 'itn'
#pragma umlaut attribute v::c(n, n) = llvm::function::attribute::cold // error: two parameters are named 'n'
#pragma umlaut attribute v::d(s: string(1)) = llvm::function::attribute::cold // error: has no bounds
#pragma umlaut attribute v::e in loop = llvm::metadata::loop::unroll::disable // error: only a pragma can stand 'in'
#pragma umlaut attribute v::f = on callee llvm::function::attribute::cold // error: unknown target 'callee'
#pragma umlaut attribute v::g(n) = llvm::function::attribute::named(n)... // error: needs a parameter in it that is a pack
#pragma umlaut attribute v::h(all..., n) = llvm::function::attribute::cold // error: only the last parameters can be packs
#pragma umlaut pragma umlaut more = llvm::function::attribute::cold // error: cannot have new pragmas
#pragma umlaut pragma v both on loop = llvm::metadata::loop::unroll::disable
#pragma umlaut pragma v both in function = llvm::function::attribute::cold // error: this one would do both
#pragma umlaut namespace w = // error: is defined as 'namespace new = old'
void early(int);
#pragma umlaut function early = llvm::function::attribute::cold // error: is declared before this definition

#pragma umlaut attribute v::interval(n: int(1, 8), style: {a, b} = a, text: string = "") = \
    umlaut::check::that(n != 3 && n > 0, "three is unlucky"), llvm::function::attribute::named("interval", n, style, text)
#pragma umlaut attribute v::pairs(names...: string, values...) = llvm::function::attribute::named(names, values)...
#pragma umlaut attribute v::second = on parameter(1) llvm::parameter::attribute::nonnull
#pragma umlaut attribute bare on variable = llvm::variable::metadata::named("bare")
#pragma umlaut attribute v::old = umlaut::check::warning("it is now 'v::", "interval'")

[[v::interval(2.5)]] void f1() {}           // error: 'n' of 'v::interval' must be an integer, not 2.5
[[v::interval(0)]] void f2() {}             // error: must be from 1 to 8, not 0
[[v::interval(3)]] void f3() {}             // error: three is unlucky
[[v::interval(1ll << 32 | 1)]] void f4() {} // error: must be from 1 to 8, not 4294967297
[[v::interval("4")]] void f5() {}           // error: must be an integer
[[v::interval(1, c)]] void f6() {}          // error: must be one of a, b, not 'c'
[[v::interval(1, text = 2)]] void f7() {}   // error: 'text' of 'v::interval' must be a constant string
[[v::interval]] void f8() {}                // error: takes 0 arguments
[[v::pairs("a", "b", 1)]] void f9() {}      // error: needs 2 lists of the same length
[[v::second]] void f10(int *) {}            // error: parameter
enum E { e } __attribute__((bare)) object; // error: cannot stand on
[[v::old]] void f11() {}                    // warning: it is now 'v::interval' [-Wumlaut-vendor]
