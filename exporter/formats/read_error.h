// Why a file or folder could not be read.
#ifndef VMPULSE_FORMATS_READ_ERROR_H_
#define VMPULSE_FORMATS_READ_ERROR_H_

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/source.h"

namespace vmpulse {

enum class ErrorKind {
  kPermission,
  kMissing,
  kNotAFile,
  kSymlink,
  kEmpty,
  kTruncated,
  kForeign,  // the file is not in the format that was expected
  kDamaged,
  kUnknownVersion,
  kTooLarge,
  kNoMemory,
  kTooManyVms,
  kNoDescriptor,
  kTimeout,
  kSystem,
};

// Returns the value of the label `reason`.
std::string_view ReasonOf(ErrorKind kind);

// The message must never quote a file's contents, which may hold secrets.
class ReadError : public std::runtime_error {
 public:
  ReadError(ErrorKind kind, const std::string& cause) : std::runtime_error(cause), kind_(kind) {}
  static ReadError FromErrno(int error);
  static ReadError NoMemory(size_t budget_bytes);

  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

// A ReadError together with where it happened.
struct PathError {
  const Source* source;  // null if the file's format is not known
  std::string path;
  ReadError cause;

  // Returns the path, the cause and the remedy.
  [[nodiscard]] std::string ToString() const;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_READ_ERROR_H_
