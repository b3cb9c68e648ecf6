// Checks that a function stays within its code and its frame, so that the interpreter need not.
#ifndef VMPULSE_EXAMPLES_VM_VERIFIER_H_
#define VMPULSE_EXAMPLES_VM_VERIFIER_H_

#include "program.h"

namespace example {

// Returns the most operands that the function ever has on the stack. Throws ProgramError.
size_t Verify(const Function& function, const Program& program);

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_VERIFIER_H_
