#include "sources/problem.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>

#include "common/files.h"

namespace vmpulse {
namespace {

struct FaultText {
  std::string_view reason;
  std::string_view remedy;
};

constexpr std::string_view kRestartOrRemove = "Restart its VM, or remove the file if it has none.";
constexpr std::string_view kKeepApart = "Give the VMs' files a folder of their own.";

// In the order of enum Fault.
constexpr std::array<FaultText, 14> kFaultTexts = {{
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
    {"system", "Check the exporter's limits and the file system."},
}};

}  // namespace

std::string_view ReasonOf(Fault fault) { return kFaultTexts.at(static_cast<size_t>(fault)).reason; }

Unreadable Unreadable::FromErrno(int error) {
  switch (error) {
    case EACCES:
    case EPERM:
      return {Fault::kPermission, "permission denied"};
    case ENOENT:
      return {Fault::kMissing, "it does not exist"};
    case ENOTDIR:
      return {Fault::kMissing, "it is not a folder"};
    case EMFILE:
      return {Fault::kNoDescriptor, ErrorText(error)};
    case ELOOP:
      return {Fault::kSymlink, "it is a symbolic link, and those are not followed"};
    default:
      return {Fault::kSystem, ErrorText(error)};
  }
}

Unreadable Unreadable::NoMemory(size_t allowed_bytes) {
  return {Fault::kNoMemory, fmt::format("its series do not fit in the {} MiB of memory that all "
                                        "VMs share",
                                        allowed_bytes >> 20)};
}

std::string Problem::ToString() const {
  return fmt::format("{}: {}. {}", path, error.what(),
                     kFaultTexts.at(static_cast<size_t>(error.fault())).remedy);
}

}  // namespace vmpulse
