// The JVM would look for a relative `mbeans=FILE` in its own working folder, but whoever types the
// command means theirs.
#ifndef VMPULSE_ATTACH_RULE_PATH_H_
#define VMPULSE_ATTACH_RULE_PATH_H_

#include <sys/stat.h>

#include <string>

#include "attach/target.h"

namespace vmpulse::attach {

// Methods throw std::runtime_error, with the remedy.
class RulePath {
 public:
  // Makes the path absolute if it names a file in this process's working folder. Any other path
  // stays as it is, for the JVM to resolve.
  explicit RulePath(const std::string& options);

  // Throws if the path was made absolute, and the JVM cannot read that file there. A copy would not
  // do, because the agent follows changes to the file. Call it as the JVM's user.
  void RequireVisible(const Target& target) const;

  [[nodiscard]] const std::string& options() const { return options_; }

 private:
  std::string Resolve(const std::string& path);

  std::string options_;
  std::string real_path_;  // without symbolic links, or empty if the path stays as it is
  struct stat status_{};
};

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_RULE_PATH_H_
