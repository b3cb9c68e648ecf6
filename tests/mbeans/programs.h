// Real programs that have MBeans of their own. Each listens only on loopback.
#ifndef VMPULSE_TESTS_MBEANS_PROGRAMS_H_
#define VMPULSE_TESTS_MBEANS_PROGRAMS_H_

#include <functional>
#include <map>
#include <string>

#include "support/child.h"

namespace vmpulse::test {

class Host;

struct Program {
  std::string class_path;
  Command flags;
  std::function<void(Host&)> start = [](Host&) {};  // returns once the program has done some work
};

// The broker has no topics yet. The commands of java/KafkaClient.java make them.
Program KafkaBroker();

// Has "kafka" with a few topics, "tomcat", "zookeeper" and "cassandra". Only scripts/compare-mbeans
// downloads the last.
const std::map<std::string, Program>& Programs();

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEANS_PROGRAMS_H_
