#include "formats/read_error.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>

#include "common/files.h"

namespace vmpulse {
namespace {

struct KindText {
  std::string_view reason;
  std::string_view remedy;
};

constexpr std::string_view kRestartOrRemove = "Restart its VM, or remove the file if it has none.";
constexpr std::string_view kKeepApart = "Give the VMs' files a folder of their own.";

// In the order of enum ErrorKind.
constexpr std::array<KindText, 15> kKindTexts = {{
    {"permission", "Run vmpulse as the VM's user or as root. For a segment, its group is enough."},
    {"missing", "Check the path."},
    {"not_a_file", kKeepApart},
    {"symlink", "Put the real file or folder there, or have its own folder searched."},
    {"empty", kRestartOrRemove},
    {"truncated", kRestartOrRemove},
    {"foreign", kKeepApart},
    {"damaged", kRestartOrRemove},
    {"version", "Read it with a newer vmpulse, on the kind of machine that wrote it."},
    {"too_large", "Remove what no VM wrote."},
    {"too_large", "Give the exporter more memory, or have the VM count fewer series."},
    {"too_large", "Spread the VMs over several folders, each with an exporter of its own."},
    {"system", "Raise the exporter's hard limit on open files."},
    {"timeout", "Look for a hung mount. The exporter reads it again once it answers."},
    {"system", "Check the exporter's limits and the file system."},
}};

}  // namespace

std::string_view ReasonOf(ErrorKind kind) {
  return kKindTexts.at(static_cast<size_t>(kind)).reason;
}

ReadError ReadError::FromErrno(int error) {
  switch (error) {
    case EACCES:
    case EPERM:
      return {ErrorKind::kPermission, "permission denied"};
    case ENOENT:
      return {ErrorKind::kMissing, "it does not exist"};
    case ENOTDIR:
      return {ErrorKind::kMissing, "it is not a folder"};
    case EMFILE:
      return {ErrorKind::kNoDescriptor, ErrorText(error)};
    case ELOOP:
      return {ErrorKind::kSymlink, "it is a symbolic link, and those are not followed"};
    default:
      return {ErrorKind::kSystem, ErrorText(error)};
  }
}

ReadError ReadError::NoMemory(size_t budget_bytes) {
  return {ErrorKind::kNoMemory,
          fmt::format("its series do not fit in the {} MiB of memory that all "
                      "VMs share",
                      budget_bytes >> 20)};
}

std::string PathError::ToString() const {
  return fmt::format("{}: {}. {}", path, cause.what(),
                     kKindTexts.at(static_cast<size_t>(cause.kind())).remedy);
}

}  // namespace vmpulse
