#include "jvm/probes/exceptions/captures.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm {

Making::Making(const Vm& vm, const Capture& capture) : stack(vm, capture.env) {
  JNIEnv* env = capture.env;
  for (jclass type = env->GetObjectClass(capture.exception); type != nullptr;
       env->DeleteLocalRef(std::exchange(type, env->GetSuperclass(type)))) {
    const std::string signature = vm.Signature(type).get();
    types.push_back(signature.substr(1, signature.size() - 2));  // It was "Lpkg/Class;".
  }
  for (const Frame* frame = stack.At(0); frame != nullptr; frame = stack.At(++depth)) {
    const bool is_part = frame->method == "fillInStackTrace" || frame->method == "<init>";
    if (!is_part || !IsA(frame->type)) break;
  }
}

bool Making::IsA(std::string_view type) const {
  return std::ranges::find(types, type) != types.end();
}

}  // namespace vmpulse::jvm
