// What the agent's options say about MBeans.
#ifndef VMPULSE_JVM_MBEANS_BEANS_SETTINGS_H_
#define VMPULSE_JVM_MBEANS_BEANS_SETTINGS_H_

#include <chrono>
#include <cstddef>
#include <string>

namespace vmpulse::jvm::mbeans {

struct Settings {
  std::string path;  // Of the rule file. If it is empty, there are no rules.
  std::chrono::milliseconds interval{};
  size_t max_series = 0;
  std::string folder;  // Of the agent's segment. It is empty for the default one.
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_SETTINGS_H_
