// Writing flags so that a JVM reads them as they were meant.
#ifndef VMPULSE_RUN_JVM_FLAGS_H_
#define VMPULSE_RUN_JVM_FLAGS_H_

#include <optional>
#include <string>
#include <string_view>

namespace vmpulse::run {

// Quotes a part of a flag for JAVA_TOOL_OPTIONS, if it has white space or quotes. A shell reads
// such quotes in the same way.
std::string QuoteForJvm(std::string_view text);

// Returns why -agentpath cannot name this file, or nothing if it can.
std::optional<std::string_view> WhyNoAgentPath(std::string_view path);

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_JVM_FLAGS_H_
