// Plans classes, gives their methods cells, and remembers which has which.
#ifndef VMPULSE_JVM_BYTECODE_LEDGER_H_
#define VMPULSE_JVM_BYTECODE_LEDGER_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "jvm/bytecode/cells.h"
#include "jvm/bytecode/plan.h"

namespace vmpulse::jvm::bytecode {

struct CountedMethod {
  std::string label;
  Shape shape;
  Cells first;
};

struct SkippedMethod {
  std::string label;
  Cause cause;
};

struct ClassPlan {
  std::vector<int32_t> edits;  // for Rewriter.java
  size_t counted = 0;
  std::vector<SkippedMethod> skipped;
  size_t hash = 0;  // of the class file
  bool is_new = true;
};

// Thread-safe. Cells are never reused, but a class that is loaded again gets those that it had.
class Ledger {
 public:
  // `bytes` are those of `type`. Throws Skip if there are no cells left.
  ClassPlan Enter(const ClassFile& type, std::string_view bytes);

  // The methods that are new since the last call, and the cells of all so far.
  std::pair<std::vector<CountedMethod>, Cells> TakeNews();

 private:
  std::mutex mutex_;
  Cells used_{kFirstCommonCell, 0};
  std::map<size_t, Cells> first_by_hash_;
  std::vector<CountedMethod> news_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_LEDGER_H_
