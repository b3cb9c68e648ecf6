// Publishes the counters of rewritten code as the standard families.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_PUBLISHER_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_PUBLISHER_H_

#include <deque>

#include "jvm/bytecode/counting/method_series.h"
#include "jvm/bytecode/counting/slabs.h"
#include "jvm/bytecode/planning/class_planner.h"

namespace vmpulse::jvm::bytecode {

// Not thread-safe.
class Publisher {
 public:
  Publisher(ClassPlanner& planner, Slabs& slabs) : planner_(planner), slabs_(slabs) {}

  void Publish(size_t max_methods, Seconds interval, bool is_last);

 private:
  struct Method {
    CounterLayout layout;
    CellOffsets first;
    MethodSeries::Entry* series;
  };

  CellOffsets AdoptNewMethods();

  ClassPlanner& planner_;
  Slabs& slabs_;
  std::deque<Method> methods_;
  MethodSeries series_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_PUBLISHER_H_
