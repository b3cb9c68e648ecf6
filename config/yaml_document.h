// Parsing a file into exactly one YAML document.
#ifndef VMPULSE_CONFIG_YAML_DOCUMENT_H_
#define VMPULSE_CONFIG_YAML_DOCUMENT_H_

#include <yaml-cpp/yaml.h>

#include <string>

namespace vmpulse::config {

// Throws std::runtime_error with the file, the line and the cause.
YAML::Node LoadYamlDocument(const std::string& path);

}  // namespace vmpulse::config

#endif  // VMPULSE_CONFIG_YAML_DOCUMENT_H_
