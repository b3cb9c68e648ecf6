// The catalog as data: for each standard family, a constant `catalog::<name>` with its declaration.
#ifndef VMPULSE_FORMAT_CATALOG_H_
#define VMPULSE_FORMAT_CATALOG_H_

#include <vmpulse/vmpulse.h>

#include <array>
#include <span>
#include <string_view>

namespace vmpulse::catalog {

namespace kinds {
inline constexpr vmpulse_type counter = VMPULSE_COUNTER;
inline constexpr vmpulse_type fractional_counter = VMPULSE_FRACTIONAL_COUNTER;
inline constexpr vmpulse_type gauge = VMPULSE_GAUGE;
inline constexpr vmpulse_type maximum = VMPULSE_MAXIMUM;
inline constexpr vmpulse_type histogram = VMPULSE_HISTOGRAM;
inline constexpr vmpulse_type summary = VMPULSE_SUMMARY;
inline constexpr vmpulse_type info = VMPULSE_INFO;
}  // namespace kinds

// Specialised for each histogram, on a tag type that is named after it.
template <typename Tag>
inline constexpr std::array<double, 0> kBounds{};

template <const vmpulse_label&... kLabels>
inline constexpr std::array<vmpulse_label, sizeof...(kLabels)> kLabelList{kLabels...};

constexpr vmpulse_family_spec Spec(vmpulse_type type, const char* name, const char* help,
                                   std::span<const vmpulse_label> labels,
                                   std::span<const double> bounds) {
  return {type, name, help, labels.data(), labels.size(), bounds.data(), bounds.size()};
}

#define VMPULSE_AREA(title)
#define VMPULSE_OPEN(type, label) inline constexpr vmpulse_label type{label, nullptr, 0};
#define VMPULSE_VALUE(constant, text) , text
#define VMPULSE_ENUM(type, PREFIX, label, values)                  \
  inline constexpr std::array type##_values{"unspecified" values}; \
  inline constexpr vmpulse_label type{label, type##_values.data(), type##_values.size()};
#define VMPULSE_BOUNDS(family, ...) \
  template <>                       \
  inline constexpr auto kBounds<struct family##_tag> = std::to_array<double>({__VA_ARGS__});
#define VMPULSE_SPEC(kind, family, help, ...)   \
  inline constexpr vmpulse_family_spec family = \
      Spec(kinds::kind, #family, help, kLabelList<__VA_ARGS__>, kBounds<struct family##_tag>);
#define VMPULSE_FAMILY_0(kind, family, help) VMPULSE_SPEC(kind, family, help, )
#define VMPULSE_FAMILY_1(kind, family, a, help) VMPULSE_SPEC(kind, family, help, a)
#define VMPULSE_FAMILY_2(kind, family, a, b, help) VMPULSE_SPEC(kind, family, help, a, b)
#define VMPULSE_FAMILY_3(kind, family, a, b, c, help) VMPULSE_SPEC(kind, family, help, a, b, c)
#define VMPULSE_FAMILY_4(kind, family, a, b, c, d, help) \
  VMPULSE_SPEC(kind, family, help, a, b, c, d)
#include <vmpulse/catalog.def>
#undef VMPULSE_SPEC

// One entry of the catalog: either the title of an area or a family. The other member is null.
struct Line {
  const char* area;
  const vmpulse_family_spec* family;
};

inline constexpr std::array kLines{
#define VMPULSE_AREA(title) Line{title, nullptr},
#define VMPULSE_OPEN(...)
#define VMPULSE_ENUM(...)
#define VMPULSE_BOUNDS(...)
#define VMPULSE_FAMILY_0(kind, family, ...) Line{nullptr, &(family)},
#define VMPULSE_FAMILY_1 VMPULSE_FAMILY_0
#define VMPULSE_FAMILY_2 VMPULSE_FAMILY_0
#define VMPULSE_FAMILY_3 VMPULSE_FAMILY_0
#define VMPULSE_FAMILY_4 VMPULSE_FAMILY_0
#include <vmpulse/catalog.def>
};

// Returns null if no standard family has that name.
constexpr const vmpulse_family_spec* Find(std::string_view name) {
  for (const Line& line : kLines) {
    if (line.family != nullptr && name == line.family->name) return line.family;
  }
  return nullptr;
}

}  // namespace vmpulse::catalog

#endif  // VMPULSE_FORMAT_CATALOG_H_
