// A folder that the JVM can see, for a copy of the agent and for the agent's reply.
#ifndef VMPULSE_ATTACH_STAGING_H_
#define VMPULSE_ATTACH_STAGING_H_

#include <string>
#include <string_view>
#include <vector>

#include "attach/target.h"
#include "common/unique_fd.h"

namespace vmpulse::attach {

// The folder is removed with this object. Methods throw std::runtime_error.
class Staging {
 public:
  // Opens the possible parent folders, while this process may still be root.
  explicit Staging(const Target& target);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  // Creates the folder, as the JVM's user, on a file system that can hold and run that much code.
  void Make(size_t code_bytes);

  // Returns the file's path as the JVM sees it.
  std::string Write(const std::string& name, std::string_view contents);
  [[nodiscard]] std::string Read(const std::string& name) const;

 private:
  struct Place {
    std::string path;
    UniqueFd fd;
  };

  const Target& target_;
  // The name is the same at each attach, so the dynamic linker takes a second copy of the agent for
  // the one that it has loaded already.
  const std::string name_;
  std::vector<Place> places_;
  const Place* parent_ = nullptr;
  UniqueFd folder_;
  std::vector<std::string> files_;
};

}  // namespace vmpulse::attach

#endif  // VMPULSE_ATTACH_STAGING_H_
