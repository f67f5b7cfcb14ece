// A vendor's header: one new attribute.
#pragma once

#ifdef __UMLAUT__
#pragma umlaut attribute acme::interval(cycles) on loop = \
    umlaut::check::that(cycles > 0, "the interval must be positive"), \
    llvm::metadata::loop::named("acme.loop.interval", cycles)
#endif
