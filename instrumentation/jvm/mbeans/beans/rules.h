// A rule file that is in force.
#ifndef VMPULSE_JVM_MBEANS_BEANS_RULES_H_
#define VMPULSE_JVM_MBEANS_BEANS_RULES_H_

#include <cstdint>
#include <string>

#include "jvm/jvmti/global_reference.h"
#include "jvm/mbeans/series/series_maker.h"
#include "mbean_rules/rule_file.h"

namespace vmpulse::jvm::mbeans {

struct Rules {
  // Gives the rules to the JVM. Throws std::runtime_error, with the path and a line, if the JVM
  // refuses a pattern or a name.
  Rules(const Vm& vm, Java& java, const std::string& path, mbean_rules::RuleFile parsed,
        size_t max_series);

  const uint64_t serial;  // It tells these rules from all others, and is never 0.
  const mbean_rules::RuleFile file;
  const GlobalReference compiled;  // A RuleSet.
  SeriesMaker maker;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_RULES_H_
