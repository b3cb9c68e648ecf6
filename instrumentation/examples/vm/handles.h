// Global handles: numbers by which native libraries keep objects alive while those move.
#ifndef VMPULSE_EXAMPLES_VM_HANDLES_H_
#define VMPULSE_EXAMPLES_VM_HANDLES_H_

#include <mutex>
#include <vector>

#include "heap.h"

namespace example {

// Any thread may use it. `library` is an index into Program::words.
class Handles {
 public:
  int64_t Create(Object* object, size_t library);

  // These return null and false for a number that is not a live handle.
  Object* Resolve(int64_t handle);
  bool Delete(int64_t handle);

  // The world must be stopped.
  void VisitRoots(const RootVisitor& visit);

 private:
  struct Slot {
    Value object;  // 0 if the slot is free
    size_t library;
  };

  Slot* Find(int64_t handle);

  std::mutex mutex_;
  std::vector<Slot> slots_{1};  // 0 is never a handle
  std::vector<size_t> free_;
};

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_HANDLES_H_
