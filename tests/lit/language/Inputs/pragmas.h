#pragma umlaut pragma v tune(rate: int(0) = 1, kind: {slow, fast = 7} = slow, twice: flag, tag: name = "") in loop = \
    llvm::metadata::loop::named("v.tune", rate, kind, twice, tag)
#pragma umlaut pragma v tune(rate: int(0) = 1) in function = llvm::function::attribute::named("v.tune", rate)
#pragma umlaut pragma v tune(rate: int(0) = 1) in statement = llvm::metadata::named("v.tune", rate)
#pragma umlaut pragma v hold(variable...: object, depth: int = 0) = \
    { on sideeffect llvm::call::bundle("v.hold", variable, depth, umlaut::bits(variable)) }...
#pragma umlaut pragma lanes(count: int(1), step: int = count * 2, /) on loop = llvm::metadata::loop::named("v.lanes", count, step)
#pragma umlaut pragma v entry(name: name) on function = llvm::function::attribute::named("v.entry", name)
#pragma umlaut pragma v bank(number: int, /) on variable = llvm::variable::annotation("bank ", number)
#pragma umlaut pragma v banked on type = llvm::variable::metadata::named("v.banked")
#pragma umlaut pragma v old =
#pragma umlaut pragma v version(number: int, /) = llvm::module::metadata("v.version", number)
#pragma umlaut pragma clang acme on loop = llvm::metadata::loop::named("v.shared")
#pragma umlaut label(name) on loop = llvm::metadata::loop::named("v.label", name)
