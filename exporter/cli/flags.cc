#include "cli/flags.h"

#include "config/load.h"

namespace vmpulse::cli {

config::Settings Flags::Resolve() const {
  config::Settings settings = config_file.empty() ? config::Settings() : config::Load(config_file);
  if (!listen_addresses.empty()) settings.listen_addresses = listen_addresses;
  if (log_level) settings.log_level = *log_level;
  if (log_format) settings.log_format = *log_format;
  if (paths.segments) settings.paths.segments = paths.segments;
  if (paths.perfdata) settings.paths.perfdata = paths.perfdata;
  if (paths.containers) settings.paths.containers = paths.containers;
  return settings;
}

}  // namespace vmpulse::cli
