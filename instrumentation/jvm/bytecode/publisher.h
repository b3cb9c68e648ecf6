// Turns what rewritten code has counted into the standard families.
#ifndef VMPULSE_JVM_BYTECODE_PUBLISHER_H_
#define VMPULSE_JVM_BYTECODE_PUBLISHER_H_

#include <deque>

#include "jvm/bytecode/ledger.h"
#include "jvm/bytecode/method_series.h"
#include "jvm/bytecode/slabs.h"

namespace vmpulse::jvm::bytecode {

// Not thread-safe.
class Publisher {
 public:
  Publisher(Ledger& ledger, Slabs& slabs) : ledger_(ledger), slabs_(slabs) {}

  void Publish(size_t max_methods, bool is_last);

 private:
  struct Known {
    Shape shape;
    Cells first;
    MethodSeries::Entry* series;
  };

  Cells LearnOfNewMethods();

  Ledger& ledger_;
  Slabs& slabs_;
  std::deque<Known> methods_;
  MethodSeries series_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PUBLISHER_H_
