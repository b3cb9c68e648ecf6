// A kind of file in which VMs keep metrics. This interface is all that discovery knows of one. A
// new format implements it in a folder of its own, and gets a row in discovery/formats.h.
#ifndef VMPULSE_FORMATS_FILE_FORMAT_H_
#define VMPULSE_FORMATS_FILE_FORMAT_H_

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/read_error.h"
#include "formats/reader.h"
#include "model/source.h"
#include "model/vm.h"
#include "procfs/process.h"

namespace vmpulse {

struct LivenessCheck {
  Liveness liveness;
  std::string why_unknown;
};

// Where the files of a format are found. A searched folder holds them directly, or in a folder for
// each user.
struct SearchRule {
  std::string_view default_folder;
  const char* folder_variable;  // an environment variable that replaces the default, or null

  bool (*is_user_folder)(std::string_view name);

  // Whether other programs keep files in a searched folder of this name. In such a folder, only the
  // user folders and the files with `file_suffix` are looked at.
  bool (*is_shared_folder)(std::string_view name);
  std::string_view file_suffix;  // empty if the files have none
};

// A fact about the process that wrote a file. Two files that have the same key are one VM's.
struct JoinKey {
  std::string_view kind;
  std::array<uint64_t, 4> numbers;
  std::string container_id;

  auto operator<=>(const JoinKey&) const = default;
};

// A file joins the VM of an earlier file that offers a key which it seeks. If several of its keys
// are offered, the last one decides.
struct JoinKeys {
  std::vector<JoinKey> offered;
  std::vector<JoinKey> sought;
};

struct VmName {
  std::string text;
  segment::NameSource source;
};

// What is known of the process that wrote a file.
struct WriterFacts {
  const Identity& identity;
  const std::optional<KnownProcess>& process;  // if it was found in /proc
  const std::string& container_id;
};

// Each format is one constant. All methods are thread-safe.
class FileFormat {
 public:
  static constexpr size_t kMaxMagicBytes = 64;

  struct Properties {
    Source source;
    std::string_view one_file;    // for messages, as in "it is not a vmpulse segment"
    std::string_view many_files;  // as in "/dev/shm for segments"
    std::string_view magic;       // the bytes that every file starts with
    size_t max_file_bytes;
    SearchRule search;
  };

  [[nodiscard]] const Properties& properties() const { return properties_; }
  [[nodiscard]] const Source* source() const { return &properties_.source; }

  // The reader refuses a file for which it would keep more than `budget_bytes`.
  [[nodiscard]] virtual std::unique_ptr<Reader> NewReader(std::string_view file_name,
                                                          size_t budget_bytes) const = 0;

  // Tells whether the file's writer is alive. It must work across PID namespaces, after kill -9 and
  // under SIGSTOP. `fd` is open for reading only. `writer` is empty if it has not been found.
  [[nodiscard]] virtual LivenessCheck CheckLiveness(
      int fd, const std::optional<KnownProcess>& writer) const = 0;

  [[nodiscard]] virtual JoinKeys JoinKeysOf(const WriterFacts& writer) const = 0;

  // Returns the process id, for a format that names each file after its process.
  [[nodiscard]] virtual std::optional<uint32_t> PidInName(std::string_view /*file_name*/) const {
    return std::nullopt;
  }

  // Returns a better name than the one in `identity`, if only the VM's process can tell it.
  [[nodiscard]] virtual std::optional<VmName> NameFromProcess(const Process& /*writer*/,
                                                              const Identity& /*identity*/) const {
    return std::nullopt;
  }

  // Whether a file can have this error merely because its VM is still starting.
  [[nodiscard]] virtual bool MayBeStarting(std::string_view /*file_name*/,
                                           ErrorKind /*error*/) const {
    return false;
  }

 protected:
  constexpr explicit FileFormat(const Properties& properties) : properties_(properties) {}
  ~FileFormat() = default;

 private:
  Properties properties_;
};

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_FILE_FORMAT_H_
