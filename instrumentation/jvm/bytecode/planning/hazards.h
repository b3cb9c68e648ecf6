// Finds where code can throw, and where the verifier would reject an added handler.
#ifndef VMPULSE_JVM_BYTECODE_PLANNING_HAZARDS_H_
#define VMPULSE_JVM_BYTECODE_PLANNING_HAZARDS_H_

#include <cstdint>
#include <vector>

#include "jvm/bytecode/class_file/code.h"

namespace vmpulse::jvm::bytecode {

// Returns for each instruction whether it can throw. `is_head` marks those that can be reached from
// more than one place.
std::vector<bool> FindThrowers(const ClassFile& type, const Method& method, const Code& code,
                               const std::vector<bool>& is_head);

// Returns the first instruction from which an added handler may cover the rest of the method. The
// verifier allows no handler over the call by which a constructor initialises its object.
uint32_t FirstCoverable(const ClassFile& type, const Method& method, const Code& code);

// Returns for each instruction whether one of the method's handlers covers it.
std::vector<bool> FindCovered(const Code& code);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_PLANNING_HAZARDS_H_
