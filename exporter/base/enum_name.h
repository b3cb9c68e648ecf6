#ifndef VMPULSE_BASE_ENUM_NAME_H_
#define VMPULSE_BASE_ENUM_NAME_H_

#include <array>
#include <cstddef>
#include <string_view>

namespace vmpulse {

// Looks up an enumerator's name in a table that is in the order of the enum.
template <size_t kCount, typename Enum>
constexpr std::string_view NameOf(const std::array<std::string_view, kCount>& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

}  // namespace vmpulse

#endif  // VMPULSE_BASE_ENUM_NAME_H_
