#include "statistics.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "object.h"

namespace example {

Statistics::Statistics(const Program& program) : libraries(program.words.size()) {
  for (const auto path : {VMPULSE_RESERVATION_FASTEST, VMPULSE_RESERVATION_ANONYMOUS,
                          VMPULSE_RESERVATION_SLOW_RESERVED, VMPULSE_RESERVATION_UNRESERVED}) {
    reservation_enters[path] = vmpulse_lock_reservation_operations_total(VMPULSE_LOCK_ENTER, path);
  }
  for (const auto path : {VMPULSE_RESERVATION_FASTEST, VMPULSE_RESERVATION_UNRESERVED}) {
    reservation_exits[path] = vmpulse_lock_reservation_operations_total(VMPULSE_LOCK_EXIT, path);
  }
  for (const auto& [name, fields] : program.classes) {
    classes.push_back({Object::Size(fields), vmpulse_allocated_objects_total(name.c_str()),
                       vmpulse_allocated_bytes_total(name.c_str())});
  }
  for (const Function& function : program.functions) {
    for (const Instruction& instruction : function.code) {
      if (instruction.opcode != kNewHandle) continue;
      const char* library = program.words[instruction.index].c_str();
      libraries[instruction.index] = {
          vmpulse_jni_handle_creations_total(VMPULSE_HANDLE_GLOBAL, library),
          vmpulse_jni_handle_deletions_total(VMPULSE_HANDLE_GLOBAL, library),
          vmpulse_jni_live_handles(VMPULSE_HANDLE_GLOBAL, library)};
    }
  }
}

void StartCountingIfEnabled(const Program& program) {
  if (const int error = vmpulse_init_if_enabled("example-vm")) {
    // ECANCELED means dormant, and ENOSYS switched off.
    if (error != ECANCELED && error != ENOSYS) {
      std::fprintf(stderr, "counting stays off: %s\n", std::strerror(error));
    }
    return;
  }
  static const Statistics statistics(program);
  Statistics::instance = &statistics;

  vmpulse_info_set(vmpulse_runtime_info("example-vm", "1"));
  vmpulse_gauge_set(vmpulse_lock_reservation_enabled(), 1);
  vmpulse_info_set(vmpulse_gc_algorithm_info(VMPULSE_SPACE_NURSERY, "copying"));
  vmpulse_info_set(vmpulse_gc_algorithm_info(VMPULSE_SPACE_MATURE, "semispace"));
  vmpulse_add(vmpulse_methods_loaded_total(VMPULSE_METHOD_MANAGED), program.functions.size());
}

}  // namespace example
