#ifndef VMPULSE_CONFIG_LOAD_H_
#define VMPULSE_CONFIG_LOAD_H_

#include <string>

#include "config/settings.h"

namespace vmpulse::config {

// Returns `settings` with the file's values applied. On the first error it throws
// std::runtime_error, whose message starts with "file:line:".
Settings Load(const std::string& path, Settings settings = {});

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_LOAD_H_
