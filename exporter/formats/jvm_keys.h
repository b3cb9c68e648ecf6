// The two ways to tell that files of different formats belong to one JVM.
#ifndef VMPULSE_FORMATS_JVM_KEYS_H_
#define VMPULSE_FORMATS_JVM_KEYS_H_

#include <cstdint>
#include <vector>

#include "formats/file_format.h"

namespace vmpulse {

// The JVM's start time and process id, which work without /proc and after its death.
inline JoinKey JvmStartKey(const WriterFacts& writer, uint32_t pid) {
  return {
      "jvm start", {static_cast<uint64_t>(writer.identity.jvm_begin_ms), pid}, writer.container_id};
}

inline std::vector<JoinKey> JvmKeys(const WriterFacts& writer) {
  std::vector<JoinKey> keys;
  if (const auto& known = writer.process) {
    keys.push_back({"process", {static_cast<uint64_t>(known->process.pid()), known->start_ticks}});
  }
  if (writer.identity.jvm_begin_ms != 0) keys.push_back(JvmStartKey(writer, writer.identity.pid));
  return keys;
}

}  // namespace vmpulse

#endif  // VMPULSE_FORMATS_JVM_KEYS_H_
