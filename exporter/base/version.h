#ifndef VMPULSE_BASE_VERSION_H_
#define VMPULSE_BASE_VERSION_H_

#include <string_view>

namespace vmpulse {

// The build defines both macros.
inline constexpr std::string_view kVersion = VMPULSE_VERSION;
inline constexpr std::string_view kCompiler = VMPULSE_COMPILER;

}  // namespace vmpulse

#endif  // VMPULSE_BASE_VERSION_H_
