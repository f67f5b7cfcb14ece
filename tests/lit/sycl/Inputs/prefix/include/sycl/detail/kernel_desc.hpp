// The part of DPC++'s header of this name that umlaut's builds on.
namespace sycl {
inline namespace _V1 {
namespace detail {
using int64_t = long;
enum class kernel_param_kind_t {};
struct kernel_param_desc_t { kernel_param_kind_t kind; int info, offset; };
template <char...> struct KernelInfoData;
template <class, unsigned long... At> struct Spelling;
template <class Name> struct KernelInfo {
  static constexpr auto name = __builtin_sycl_unique_stable_name(Name);
  template <unsigned long... At> static KernelInfoData<name[At]...> spell(Spelling<unsigned long, At...> *);
  using Data = decltype(spell((__make_integer_seq<Spelling, unsigned long, __builtin_strlen(name)> *)nullptr));
};
} // namespace detail
} // namespace _V1
} // namespace sycl
