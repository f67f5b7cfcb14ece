// What the device's compile has found in the source. Each host compile sees its own text in place of this one.
//
// UMLAUT_KERNEL(name, symbol, size of the function object, PARAMETER(kind, info, offset)…)
// UMLAUT_IMAGE(number, SPIR-V, ENTRY(symbol)…, PROPERTY(set, name, bytes)…)
// UMLAUT_EXPORT(number, symbol) and UMLAUT_IMPORT(number, symbol)
