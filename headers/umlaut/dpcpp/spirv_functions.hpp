// The instructions of SPIR-V and of its OpenCL.std set, as functions. Only for spirv_types.hpp to include.
//
// The Khronos translator and LLVM's back end know them by their names. Mathematics on scalars has overloads, with
// DPC++'s symbols. Where a template can say the same it does: all the overloads would slow each compile.
//
// A *shape* is a macro that declares one overload. It gets the function's name, the scalar type, the signed and the
// unsigned integer of that size, and the number of lanes, which is empty for a scalar.
#pragma clang system_header

namespace umlaut_sycl {
#define UMLAUT_VECTORS(name, Type)                                                                                     \
  typedef Type name; typedef Type name##2 __attribute__((ext_vector_type(2))),                                         \
  name##3 __attribute__((ext_vector_type(3))), name##4 __attribute__((ext_vector_type(4))),                            \
  name##8 __attribute__((ext_vector_type(8))), name##16 __attribute__((ext_vector_type(16)));
UMLAUT_VECTORS(_char, char) UMLAUT_VECTORS(_schar, signed char) UMLAUT_VECTORS(_uchar, unsigned char)
UMLAUT_VECTORS(_short, short) UMLAUT_VECTORS(_ushort, unsigned short)
UMLAUT_VECTORS(_int, int) UMLAUT_VECTORS(_uint, unsigned)
UMLAUT_VECTORS(_long, long) UMLAUT_VECTORS(_ulong, unsigned long)
UMLAUT_VECTORS(_half, _Float16) UMLAUT_VECTORS(_float, float) UMLAUT_VECTORS(_double, double)
// The result of a comparison.
typedef bool _truth;
typedef _schar2 _truth2;
typedef _schar3 _truth3;
typedef _schar4 _truth4;
typedef _schar8 _truth8;
typedef _schar16 _truth16;
} // namespace umlaut_sycl

#pragma push_macro("X")
#undef X
#define _U_(type, n) ::umlaut_sycl::type##n
#define _U_PURE __attribute__((const))
#define _U_GLOBAL __attribute__((opencl_global))
#define _U_LOCAL __attribute__((opencl_local))
#define _U_PRIVATE __attribute__((opencl_private))

// The sets of types.
#define _U_LANES(shape, ...)                                                                                           \
  shape(__VA_ARGS__, ) shape(__VA_ARGS__, 2) shape(__VA_ARGS__, 3) shape(__VA_ARGS__, 4) shape(__VA_ARGS__, 8)         \
  shape(__VA_ARGS__, 16)
#define _U_REALS(shape, f)                                                                                             \
  _U_LANES(shape, f, _half, _short, _ushort) _U_LANES(shape, f, _float, _int, _uint)                                   \
  _U_LANES(shape, f, _double, _long, _ulong)
#define _U_SIGNED(shape, f)                                                                                            \
  _U_LANES(shape, f, _char, _char, _uchar) _U_LANES(shape, f, _schar, _schar, _uchar)                                  \
  _U_LANES(shape, f, _short, _short, _ushort) _U_LANES(shape, f, _int, _int, _uint)                                    \
  _U_LANES(shape, f, _long, _long, _ulong)
#define _U_UNSIGNED(shape, f)                                                                                          \
  _U_LANES(shape, f, _uchar, _schar, _uchar) _U_LANES(shape, f, _ushort, _short, _ushort)                              \
  _U_LANES(shape, f, _uint, _int, _uint) _U_LANES(shape, f, _ulong, _long, _ulong)
#define _U_INTEGERS(shape, f) _U_SIGNED(shape, f) _U_UNSIGNED(shape, f)
#define _U_NUMBERS(shape, f) _U_INTEGERS(shape, f) _U_REALS(shape, f)
#define _U_FLOATS(shape, f) _U_LANES(shape, f, _float, _int, _uint)

// Most functions have one type throughout. For their vectors one template does, which is much quicker to compile.
#define _U_SCALAR(...) __VA_ARGS__
#define _U_SCALAR2(...)
#define _U_SCALAR3(...)
#define _U_SCALAR4(...)
#define _U_SCALAR8(...)
#define _U_SCALAR16(...)
#define _U_ONE(set, f) set(_U_UNARY, f) template <class T> _U_PURE T f(T) noexcept;
#define _U_TWO(set, f) set(_U_BINARY, f) template <class T> _U_PURE T f(T, T) noexcept;
#define _U_THREE(set, f) set(_U_TERNARY, f) template <class T> _U_PURE T f(T, T, T) noexcept;

// The shapes.
#define _U_UNARY(f, T, S, U, n) _U_SCALAR##n(_U_PURE _U_(T, ) f(_U_(T, )) noexcept;)
#define _U_BINARY(f, T, S, U, n) _U_SCALAR##n(_U_PURE _U_(T, ) f(_U_(T, ), _U_(T, )) noexcept;)
#define _U_TERNARY(f, T, S, U, n) _U_SCALAR##n(_U_PURE _U_(T, ) f(_U_(T, ), _U_(T, ), _U_(T, )) noexcept;)
#define _U_WITH_INT(f, T, S, U, n) _U_PURE _U_(T, n) f(_U_(T, n), _U_(_int, n)) noexcept;
#define _U_TO_INT(f, T, S, U, n) _U_PURE _U_(_int, n) f(_U_(T, n)) noexcept;
#define _U_FROM_BITS(f, T, S, U, n) _U_PURE _U_(T, n) f(_U_(S, n)) noexcept; _U_PURE _U_(T, n) f(_U_(U, n)) noexcept;
#define _U_MAGNITUDE(f, T, S, U, n) _U_PURE _U_(U, n) f(_U_(T, n)) noexcept;
#define _U_DIFFERENCE(f, T, S, U, n) _U_PURE _U_(U, n) f(_U_(T, n), _U_(T, n)) noexcept;
#define _U_LENGTH(f, T, S, U, n) _U_PURE _U_(T, ) f(_U_(T, n)) noexcept;
#define _U_DISTANCE(f, T, S, U, n) _U_PURE _U_(T, ) f(_U_(T, n), _U_(T, n)) noexcept;
#define _U_TEST(f, T, S, U, n) _U_PURE _U_(_truth, n) f(_U_(T, n)) noexcept;
#define _U_COMPARISON(f, T, S, U, n) _U_PURE _U_(_truth, n) f(_U_(T, n), _U_(T, n)) noexcept;
#define _U_UPSAMPLE(f, T, Wide, U, n) _U_PURE _U_(Wide, n) f(_U_(T, n), _U_(U, n)) noexcept;
#define _U_BLOCK_WRITE(f, T, S, U, n)                                                                                  \
  void f(_U_GLOBAL _U_(T, ) *, _U_(T, n)) noexcept; void f(_U_LOCAL _U_(T, ) *, _U_(T, n)) noexcept;

// Mathematics.
#define X(name) _U_ONE(_U_REALS, __spirv_ocl_##name)
X(acos) X(acosh) X(acospi) X(asin) X(asinh) X(asinpi) X(atan) X(atanh) X(atanpi) X(cbrt) X(ceil) X(cos) X(cosh)
X(cospi) X(degrees) X(erf) X(erfc) X(exp) X(exp2) X(exp10) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log2)
X(log10) X(log1p) X(logb) X(normalize) X(fast_normalize) X(radians) X(rint) X(round) X(rsqrt) X(sign) X(sin)
X(sinh) X(sinpi) X(sqrt) X(tan) X(tanh) X(tanpi) X(tgamma) X(trunc)
#undef X
#define X(name) _U_TWO(_U_REALS, __spirv_ocl_##name)
X(atan2) X(atan2pi) X(copysign) X(cross) X(fdim) X(fmax) X(fmax_common) X(fmin) X(fmin_common) X(fmod) X(hypot)
X(maxmag) X(minmag) X(nextafter) X(pow) X(powr) X(remainder) X(step)
#undef X
#define X(name) _U_THREE(_U_REALS, __spirv_ocl_##name)
X(fclamp) X(fma) X(mad) X(mix) X(smoothstep)
#undef X
#define X(name) _U_ONE(_U_FLOATS, __spirv_ocl_half_##name) _U_ONE(_U_REALS, __spirv_ocl_native_##name)
X(cos) X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(recip) X(rsqrt) X(sin) X(sqrt) X(tan)
#undef X
_U_TWO(_U_FLOATS, __spirv_ocl_half_divide) _U_TWO(_U_FLOATS, __spirv_ocl_half_powr)
_U_TWO(_U_REALS, __spirv_ocl_native_divide) _U_TWO(_U_REALS, __spirv_ocl_native_powr)
_U_REALS(_U_WITH_INT, __spirv_ocl_ldexp) _U_REALS(_U_WITH_INT, __spirv_ocl_pown)
_U_REALS(_U_WITH_INT, __spirv_ocl_rootn)
_U_REALS(_U_TO_INT, __spirv_ocl_ilogb) _U_REALS(_U_FROM_BITS, __spirv_ocl_nan)
_U_REALS(_U_LENGTH, __spirv_ocl_length) _U_FLOATS(_U_LENGTH, __spirv_ocl_fast_length) _U_REALS(_U_DISTANCE, __spirv_Dot)
_U_REALS(_U_DISTANCE, __spirv_ocl_distance) _U_FLOATS(_U_DISTANCE, __spirv_ocl_fast_distance)
// These store a second result.
#define X(name) template <class T, class Other> T __spirv_ocl_##name(T, Other *) noexcept;
X(fract) X(modf) X(sincos) X(frexp) X(lgamma_r)
#undef X
template <class T, class Other> T __spirv_ocl_remquo(T, T, Other *) noexcept;

// Integers.
#define _U_BY_SIGN(shape, s, u) _U_SIGNED(shape, s) _U_UNSIGNED(shape, u)
#define X(name) _U_TWO(_U_SIGNED, __spirv_ocl_s_##name) _U_TWO(_U_UNSIGNED, __spirv_ocl_u_##name)
X(add_sat) X(hadd) X(max) X(min) X(mul24) X(mul_hi) X(rhadd) X(sub_sat)
#undef X
#define X(name) _U_THREE(_U_SIGNED, __spirv_ocl_s_##name) _U_THREE(_U_UNSIGNED, __spirv_ocl_u_##name)
X(clamp) X(mad24) X(mad_hi) X(mad_sat)
#undef X
_U_BY_SIGN(_U_MAGNITUDE, __spirv_ocl_s_abs, __spirv_ocl_u_abs)
_U_BY_SIGN(_U_DIFFERENCE, __spirv_ocl_s_abs_diff, __spirv_ocl_u_abs_diff)
_U_ONE(_U_INTEGERS, __spirv_ocl_clz) _U_ONE(_U_INTEGERS, __spirv_ocl_ctz)
_U_ONE(_U_INTEGERS, __spirv_ocl_popcount)
_U_TWO(_U_INTEGERS, __spirv_ocl_rotate) _U_THREE(_U_NUMBERS, __spirv_ocl_bitselect)
template <class T, class Mask> _U_PURE T __spirv_ocl_select(T, T, Mask) noexcept;
#define X(Signed, Unsigned, Wide, WideUnsigned)                                                                        \
  _U_LANES(_U_UPSAMPLE, __spirv_ocl_s_upsample, Signed, Wide, Unsigned)                                                \
  _U_LANES(_U_UPSAMPLE, __spirv_ocl_u_upsample, Unsigned, WideUnsigned, Unsigned)
X(_char, _uchar, _short, _ushort) X(_schar, _uchar, _short, _ushort) X(_short, _ushort, _int, _uint)
X(_int, _uint, _long, _ulong)
#undef X

// Comparisons.
#define X(name) _U_REALS(_U_TEST, __spirv_##name)
X(IsFinite) X(IsInf) X(IsNan) X(IsNormal) X(SignBitSet)
#undef X
#define X(name) _U_REALS(_U_COMPARISON, __spirv_##name)
X(FOrdEqual) X(FOrdGreaterThan) X(FOrdGreaterThanEqual) X(FOrdLessThan) X(FOrdLessThanEqual) X(FOrdNotEqual)
X(FUnordNotEqual) X(Ordered) X(Unordered)
#undef X

// Conversions. The name holds the result's type and any mode of rounding, as in `__spirv_ConvertFToS_Rint4_rtz`.
#define _U_FROM(f, To, n) template <class From> _U_PURE _U_(To, n) f(From) noexcept;
#define _U_ROUNDED(f, To, n)                                                                                           \
  _U_FROM(f##_rte, To, n) _U_FROM(f##_rtz, To, n) _U_FROM(f##_rtp, To, n) _U_FROM(f##_rtn, To, n)
#define _U_TO_INTEGER(real, integer, To, n) _U_ROUNDED(real##n, To, n) _U_FROM(integer##n, To, n)
#define _U_TO_REAL(real, from_signed, from_unsigned, To, n)                                                            \
  _U_ROUNDED(real##n, To, n) _U_FROM(from_signed##n, To, n) _U_FROM(from_unsigned##n, To, n)
#define X(type) _U_LANES(_U_TO_INTEGER, __spirv_ConvertFToS_R##type, __spirv_SConvert_R##type, _##type)
X(schar) X(short) X(int) X(long)
#undef X
#define X(type) _U_LANES(_U_TO_INTEGER, __spirv_ConvertFToU_R##type, __spirv_UConvert_R##type, _##type)
X(uchar) X(ushort) X(uint) X(ulong)
#undef X
#define X(type)                                                                                                        \
  _U_LANES(_U_TO_REAL, __spirv_FConvert_R##type, __spirv_ConvertSToF_R##type, __spirv_ConvertUToF_R##type, _##type)
X(half) X(float) X(double)
#undef X

// Memory.
#define _U_CAST(f, space)                                                                                              \
  space void *f(void *, int) noexcept; const space void *f(const void *, int) noexcept;                                \
  volatile space void *f(volatile void *, int) noexcept;                                                               \
  const volatile space void *f(const volatile void *, int) noexcept;
_U_CAST(__spirv_GenericCastToPtrExplicit_ToGlobal, _U_GLOBAL)
_U_CAST(__spirv_GenericCastToPtrExplicit_ToLocal, _U_LOCAL)
_U_CAST(__spirv_GenericCastToPtrExplicit_ToPrivate, _U_PRIVATE)
void __spirv_ocl_prefetch(const _U_GLOBAL char *, unsigned long) noexcept;
void __spirv_ocl_prefetch(const _U_GLOBAL unsigned char *, unsigned long) noexcept;
void __spirv_ControlBarrier(int, int, int) noexcept;
void __spirv_MemoryBarrier(int, int) noexcept;

// Groups.
#define X(name) bool __spirv_Group##name(int, bool) noexcept;
X(All) X(Any) X(NonUniformAll) X(NonUniformAny)
#undef X
bool __spirv_GroupLogicalAndKHR(int, int, bool) noexcept, __spirv_GroupLogicalOrKHR(int, int, bool) noexcept;
#define X(name)                                                                                                        \
  bool __spirv_Group##name(int, int, bool) noexcept, __spirv_Group##name(int, int, bool, unsigned) noexcept;
X(NonUniformLogicalAnd) X(NonUniformLogicalOr)
#undef X
_U_(_uint, 4) __spirv_GroupNonUniformBallot(int, bool) noexcept;
unsigned __spirv_GroupNonUniformBallotBitCount(int, int, _U_(_uint, 4)) noexcept;
// These start with a scope, and a reduction goes on with its kind.
#define X(name) template <class T> T __spirv_Group##name(int, int, T) noexcept;
X(IAdd) X(IMulKHR) X(SMin) X(SMax) X(UMin) X(UMax) X(BitwiseAndKHR) X(BitwiseOrKHR) X(BitwiseXorKHR)
X(FAdd) X(FMulKHR) X(FMin) X(FMax)
#undef X
#define X(name)                                                                                                        \
  template <class T> T __spirv_GroupNonUniform##name(int, int, T) noexcept;                                            \
  template <class T> T __spirv_GroupNonUniform##name(int, int, T, unsigned cluster) noexcept;
X(IAdd) X(IMul) X(SMin) X(SMax) X(UMin) X(UMax) X(BitwiseAnd) X(BitwiseOr) X(BitwiseXor) X(FAdd) X(FMul) X(FMin) X(FMax)
#undef X
template <class T, class Id> T __spirv_GroupBroadcast(int, T, Id) noexcept;
template <class T> T __spirv_GroupNonUniformBroadcast(int, T, unsigned) noexcept;
template <class T> T __spirv_GroupNonUniformShuffle(int, T, unsigned) noexcept;
template <class T> T __spirv_SubgroupShuffleINTEL(T, unsigned) noexcept;
template <class T> T __spirv_SubgroupShuffleXorINTEL(T, unsigned) noexcept;
template <class T> T __spirv_SubgroupShuffleDownINTEL(T, T, unsigned) noexcept;
template <class T> T __spirv_SubgroupShuffleUpINTEL(T, T, unsigned) noexcept;
_U_UNSIGNED(_U_BLOCK_WRITE, __spirv_SubgroupBlockWriteINTEL)
#pragma pop_macro("X")
