// Checks that a method stays within the JVM's size limits after its edits.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_GROWTH_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_GROWTH_H_

#include <span>

#include "jvm/bytecode/class_file/code.h"
#include "jvm/bytecode/planning/plan.h"

namespace vmpulse::jvm::bytecode {

// Throws Skip if an upper bound of the method's new size exceeds a limit.
void CheckGrowth(const Method& method, const Code& code, std::span<const Edit> edits);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_GROWTH_H_
