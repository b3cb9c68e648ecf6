#ifndef VMPULSE_CONFIG_LOAD_H_
#define VMPULSE_CONFIG_LOAD_H_

#include <string>

#include "config/settings.h"

namespace vmpulse::config {

// Reads a configuration file over `settings`. Throws std::runtime_error, whose message starts
// with "file:line:", on the first fault.
Settings Load(const std::string& path, Settings settings = {});

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_LOAD_H_
