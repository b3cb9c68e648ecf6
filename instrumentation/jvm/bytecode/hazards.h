// Where code can throw, and where the JVM would object to a handler that we add.
#ifndef VMPULSE_JVM_BYTECODE_HAZARDS_H_
#define VMPULSE_JVM_BYTECODE_HAZARDS_H_

#include <cstdint>
#include <vector>

#include "jvm/bytecode/code.h"

namespace vmpulse::jvm::bytecode {

// By instruction. `is_head` marks those that may follow another than the one before them.
std::vector<bool> FindThrowers(const ClassFile& type, const Method& method, const Code& code,
                               const std::vector<bool>& is_head);

// The first instruction of those, up to the method's end, that a new handler may cover. The
// verifier allows none over the call by which a constructor initialises its object.
uint32_t FirstCoverable(const ClassFile& type, const Method& method, const Code& code);

// By instruction, whether one of the method's handlers covers it.
std::vector<bool> FindCovered(const Code& code);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_HAZARDS_H_
