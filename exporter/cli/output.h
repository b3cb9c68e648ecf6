#ifndef VMPULSE_CLI_OUTPUT_H_
#define VMPULSE_CLI_OUTPUT_H_

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "base/printable.h"
#include "common/files.h"

namespace vmpulse::cli {

// Throws std::runtime_error if not all of it arrives, as on a full disk.
inline void Print(std::string_view text) {
  if (text.empty()) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error("cannot write the output: " + ErrorText(errno));
  }
}

inline void PrintError(std::string_view message) {
  std::fputs(fmt::format("vmpulse: {}\n", Printable(message)).c_str(), stderr);
}

}  // namespace vmpulse::cli

#endif  // VMPULSE_CLI_OUTPUT_H_
