// A thread's stack, with the names of its methods.
#ifndef VMPULSE_JVM_STACKS_STACK_H_
#define VMPULSE_JVM_STACKS_STACK_H_

#include <jvmti.h>

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "jvm/jvmti/vm.h"

namespace vmpulse::jvm {

struct Frame {
  std::string type;  // The method's class, with slashes.
  std::string method;
  bool is_jdk = false;
  jmethodID id = nullptr;   // It is null if only the names are known.
  jlocation position = -1;  // An offset in the method's bytecode.
};

// Names are looked up only for the frames that somebody asks for. Only the thread that created the
// object may use it.
class Stack {
 public:
  static constexpr jint kMaxFrames = 256;

  // The stack of the calling thread, which may be virtual.
  Stack(const Vm& vm, JNIEnv* env) : vm_(&vm), env_(env), may_have_more_(true) {}
  Stack(const Vm& vm, JNIEnv* env, std::span<const jvmtiFrameInfo> frames)
      : vm_(&vm), env_(env), unnamed_(frames.begin(), frames.end()) {}
  explicit Stack(std::deque<Frame> frames = {});

  // Returns the frame that is so far below the top, or null if there is none. The frame lives as
  // long as this object. Throws Error.
  const Frame* At(size_t depth);

  // Returns a frame's method without looking up any name. It is null if only the names are known,
  // and there is no value if there is no such frame.
  std::optional<jmethodID> MethodAt(size_t depth);

 private:
  void FetchMore();
  [[nodiscard]] Frame Name(const jvmtiFrameInfo& frame) const;
  [[nodiscard]] bool IsOfJdk(jclass type, std::string_view name) const;

  const Vm* vm_ = nullptr;
  JNIEnv* env_ = nullptr;
  bool may_have_more_ = false;
  std::vector<jvmtiFrameInfo> unnamed_;
  std::map<size_t, Frame> frames_;  // Those whose names are known, by depth.
};

// Whether only the JDK has classes in this class's package. The name has slashes.
bool IsInJdkPackage(std::string_view type);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_STACKS_STACK_H_
