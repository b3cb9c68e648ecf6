// Plans the methods of each class, and assigns cells to their counters.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_CLASS_PLANNER_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_CLASS_PLANNER_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "jvm/bytecode/planning/cells.h"
#include "jvm/bytecode/planning/plan.h"

namespace vmpulse::jvm::bytecode {

struct CountedMethod {
  std::string label;
  CounterLayout layout;
  CellOffsets first;
};

struct SkippedMethod {
  std::string label;
  SkipReason reason;
};

struct ClassPlan {
  std::vector<int32_t> edits;  // Encoded as Rewriter.java reads them.
  size_t counted = 0;
  std::vector<SkippedMethod> skipped;
  size_t hash = 0;  // The hash of the class file.
  bool is_new = true;
};

// Thread-safe. Cells are never reused, but a class that is loaded again gets those that it had.
class ClassPlanner {
 public:
  // `used` is the cells that are taken from the start.
  explicit ClassPlanner(CellOffsets used = {kFirstCommonCell, 0}) : used_(used) {}

  // `bytes` is the class file that `type` was parsed from. Throws Skip if there are no cells left.
  ClassPlan PlanClass(const ClassFile& type, std::string_view bytes);

  // Returns the methods that were planned since the last call, and the number of cells in use.
  std::pair<std::vector<CountedMethod>, CellOffsets> TakeNewMethods();

 private:
  std::mutex mutex_;
  CellOffsets used_;
  std::map<size_t, CellOffsets> first_by_hash_;
  std::vector<CountedMethod> new_methods_;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_CLASS_PLANNER_H_
