#include "cli/flags.h"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "config/load.h"

namespace vmpulse::cli {
namespace {

config::Settings Defaults() {
  config::Settings settings;
  const char* address = std::getenv("VMPULSE_LISTEN_ADDRESS");
  if (address == nullptr || *address == '\0') return settings;
  try {
    settings.listen_addresses = {ListenAddress::Parse(address)};
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("VMPULSE_LISTEN_ADDRESS={}: {}", address, error.what()));
  }
  return settings;
}

}  // namespace

config::Settings Flags::Resolve() const {
  config::Settings settings =
      config_file.empty() ? Defaults() : config::Load(config_file, Defaults());
  if (!listen_addresses.empty()) settings.listen_addresses = listen_addresses;
  if (!web_config_file.empty()) settings.web_config_file = web_config_file;
  if (log_level) settings.log_level = *log_level;
  if (log_format) settings.log_format = *log_format;
  if (paths.segments) settings.paths.segments = paths.segments;
  if (paths.perfdata) settings.paths.perfdata = paths.perfdata;
  if (paths.containers) settings.paths.containers = paths.containers;
  if (like_jmx_exporter) settings.like_jmx_exporter = *like_jmx_exporter;
  return settings;
}

}  // namespace vmpulse::cli
