// What the device's compile has found in the source. Each host compile sees its own text in place of this one:
//
// UMLAUT_KERNEL(number, name, symbol, size of the function object, UMLAUT_PARAMETER(kind, info, offset)…)
// UMLAUT_IMAGE(number, SPIR-V, UMLAUT_ENTRY(symbol)…, requirements, exported symbols, imported symbols)
// UMLAUT_EXPORT(number, symbol)
// UMLAUT_IMPORT(number, symbol)
//
// The last three lists of an image hold UMLAUT_NUMBER(name, number) and UMLAUT_BYTES(name, bytes).
