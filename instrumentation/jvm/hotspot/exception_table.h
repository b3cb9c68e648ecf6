// A loaded method's exception handlers, which JVMTI does not give.
#ifndef VMPULSE_JVM_HOTSPOT_EXCEPTION_TABLE_H_
#define VMPULSE_JVM_HOTSPOT_EXCEPTION_TABLE_H_

#include <jvmti.h>

#include <cstddef>
#include <vector>

#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

// This has the layout of JVM_ExceptionTableEntryType. Positions are offsets in the method's code.
struct ExceptionTableEntry {
  jint start;
  jint end;
  jint handler;
  jint catch_type;  // An index into the constant pool, or 0 for any class.
};

// `code_size` is the length of the method's bytecode. Each call may leave the method's name in the
// calling thread's memory inside the JVM, so results must be cached. Throws Error.
std::vector<ExceptionTableEntry> ExceptionTable(const Vm& vm, JNIEnv* env, jclass type,
                                                jmethodID method, size_t code_size);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_EXCEPTION_TABLE_H_
