// Random rule files for the beans of random_beans.h.
#ifndef VMPULSE_TESTS_MBEANS_RANDOM_RULES_H_
#define VMPULSE_TESTS_MBEANS_RANDOM_RULES_H_

#include <string>

#include "mbeans/host.h"
#include "mbeans/random_beans.h"

namespace vmpulse::test {

// Returns a file with only the keys that the release knows.
std::string RandomRuleFile(Dice& dice, RandomBeans& beans, Release release);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_RANDOM_RULES_H_
