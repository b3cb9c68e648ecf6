#ifndef VMPULSE_RUN_OUTPUT_FILE_H_
#define VMPULSE_RUN_OUTPUT_FILE_H_

#include <string>
#include <string_view>

#include "common/unique_fd.h"

namespace vmpulse::run {

// The file of `vmpulse run -o`. It is opened before the command starts, so that a mistake in its
// name does not waste a run. It keeps its old contents until there is something to save, and a new
// file is removed again if nothing is saved. Methods throw std::system_error.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Save(std::string_view bytes);

 private:
  void Open();
  [[noreturn]] void Fail() const;

  std::string path_;
  bool is_new_;
  bool appends_;
  UniqueFd fd_;
};

}  // namespace vmpulse::run

#endif  // VMPULSE_RUN_OUTPUT_FILE_H_
