#pragma once
#define ACME_DEFAULT 8
#pragma umlaut attribute acme::interval(n) on loop = \
    umlaut::check::that(n > 0, "the interval must be positive"), llvm::metadata::loop::named("acme.interval", n * 2)
#pragma umlaut attribute acme::interval on loop = acme::interval(ACME_DEFAULT)
#pragma umlaut attribute acme::interval(n) on function = llvm::function::metadata::named("interval", n)
#pragma umlaut attribute acme::tags(all...) = llvm::function::attribute::named("tags", sizeof...(all), all...)
_Pragma("umlaut attribute acme::slow = gnu::noinline, llvm::function::attribute::cold")
#if 0
#pragma umlaut attribute acme::dead = llvm::function::attribute::cold
#endif
