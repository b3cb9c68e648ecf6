// Turns text into a program. docs/vm-authors/example-vm.md describes the language.
#ifndef VMPULSE_EXAMPLES_VM_ASSEMBLER_H_
#define VMPULSE_EXAMPLES_VM_ASSEMBLER_H_

#include <string>

#include "program.h"

namespace example {

// The result is verified. Throws ProgramError.
Program Assemble(const std::string& path);

// Throws ProgramError.
int32_t ParseInteger(const std::string& word, uint32_t line);

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_ASSEMBLER_H_
