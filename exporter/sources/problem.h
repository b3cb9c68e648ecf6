// Why a file or folder could not be read.
#ifndef VMPULSE_SOURCES_PROBLEM_H_
#define VMPULSE_SOURCES_PROBLEM_H_

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/vm.h"

namespace vmpulse {

enum class Fault {
  kPermission,
  kMissing,
  kNotAFile,
  kSymlink,
  kEmpty,
  kTruncated,
  kForeign,
  kDamaged,
  kUnknownVersion,
  kTooLarge,
  kNoMemory,
  kTooManyVms,
  kNoDescriptor,
  kSystem,
};

// The value of the `reason` label.
std::string_view ReasonOf(Fault fault);

// The message must never quote a file's contents: they may hold secrets.
class Unreadable : public std::runtime_error {
 public:
  Unreadable(Fault fault, const std::string& cause) : std::runtime_error(cause), fault_(fault) {}
  static Unreadable FromErrno(int error);
  static Unreadable NoMemory(size_t allowed_bytes);

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

struct Problem {
  Source source;
  std::string path;
  Unreadable error;

  // The path, the cause and the remedy.
  [[nodiscard]] std::string ToString() const;
};

}  // namespace vmpulse

#endif  // VMPULSE_SOURCES_PROBLEM_H_
