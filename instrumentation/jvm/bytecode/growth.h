// Whether a method still fits its limits after its edits.
#ifndef VMPULSE_JVM_BYTECODE_GROWTH_H_
#define VMPULSE_JVM_BYTECODE_GROWTH_H_

#include <span>

#include "jvm/bytecode/code.h"
#include "jvm/bytecode/plan.h"

namespace vmpulse::jvm::bytecode {

// Throws Skip unless it surely does.
void CheckGrowth(const Method& method, const Code& code, std::span<const Edit> edits);

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_GROWTH_H_
