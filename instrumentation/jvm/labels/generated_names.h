// Recognises the parts of a name that a generator or an unpacker made up: serial numbers, random
// numbers, hashes and UUIDs. They differ from run to run, and would each get a series.
#ifndef VMPULSE_JVM_LABELS_GENERATED_NAMES_H_
#define VMPULSE_JVM_LABELS_GENERATED_NAMES_H_

#include <string>

namespace vmpulse::jvm {

// Removes them from a class's dotted name.
void DropGeneratedParts(std::string& class_name);

// Replaces each with "*" in the name of a file.
void ReplaceRandomParts(std::string& file_name);

// Replaces each with "*" in the name of a thread, where every number counts as one.
void ReplaceNumbers(std::string& thread_name);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_LABELS_GENERATED_NAMES_H_
