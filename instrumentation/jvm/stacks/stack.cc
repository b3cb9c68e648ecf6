#include "jvm/stacks/stack.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// A thread first fetches so many of its own frames. Under Spring, the application's first method is
// 10 to 17 frames down.
constexpr jint kFirstFrames = 24;

}  // namespace

bool IsInJdkPackage(std::string_view type) {
  constexpr std::array kPackages = {"java/", "jdk/", "sun/", "com/sun/proxy/"};
  return std::ranges::any_of(kPackages, [type](const char* in) { return type.starts_with(in); });
}

Stack::Stack(std::deque<Frame> frames) {
  for (Frame& frame : frames) {
    frames_[unnamed_.size()] = std::move(frame);
    unnamed_.push_back({frames_.rbegin()->second.id, 0});
  }
}

std::optional<jmethodID> Stack::MethodAt(size_t depth) {
  while (depth >= unnamed_.size() && may_have_more_) FetchMore();
  if (depth >= unnamed_.size()) return std::nullopt;
  return unnamed_[depth].method;
}

const Frame* Stack::At(size_t depth) {
  if (!MethodAt(depth)) return nullptr;
  auto frame = frames_.find(depth);
  if (frame == frames_.end()) frame = frames_.emplace(depth, Name(unnamed_[depth])).first;
  return &frame->second;
}

void Stack::FetchMore() {
  const auto known = static_cast<jint>(unnamed_.size());
  const jint wanted = known == 0 ? kFirstFrames : kMaxFrames;
  unnamed_.resize(static_cast<size_t>(wanted));
  jint count = 0;
  // This fails if no frame is left.
  if (vm_->jvmti()->GetStackTrace(nullptr, known, wanted - known, unnamed_.data() + known,
                                  &count) != JVMTI_ERROR_NONE) {
    count = 0;
  }
  unnamed_.resize(static_cast<size_t>(known) + static_cast<size_t>(count));
  may_have_more_ = known == 0 && count == wanted;
}

Frame Stack::Name(const jvmtiFrameInfo& frame) const {
  jclass type = nullptr;
  Check(vm_->jvmti()->GetMethodDeclaringClass(frame.method, &type), "GetMethodDeclaringClass");
  const auto signature = vm_->Signature(type);
  std::string_view type_name = signature.get();
  type_name = type_name.substr(1, type_name.size() - 2);  // It was "Lpkg/Class;".
  const bool is_jdk = IsOfJdk(type, type_name);
  char* name = nullptr;
  const jvmtiError error = vm_->jvmti()->GetMethodName(frame.method, &name, nullptr, nullptr);
  env_->DeleteLocalRef(type);
  Check(error, "GetMethodName");
  const auto owned_name = vm_->Own(name);
  return {std::string(type_name), name, is_jdk, frame.method, frame.location};
}

bool Stack::IsOfJdk(jclass type, std::string_view name) const {
  if (IsInJdkPackage(name)) return true;
  if (!name.starts_with("javax/") && !name.starts_with("com/sun/")) return false;
  // Libraries have these packages too, such as javax.servlet and com.sun.jna.
  jobject loader = nullptr;
  vm_->jvmti()->GetClassLoader(type, &loader);
  if (loader == nullptr) return true;
  jclass loader_type = env_->GetObjectClass(loader);
  const std::string loader_name = ClassLabel(vm_->Signature(loader_type).get());
  env_->DeleteLocalRef(loader_type);
  env_->DeleteLocalRef(loader);
  return loader_name == "jdk.internal.loader.ClassLoaders$PlatformClassLoader" ||
         loader_name == "sun.misc.Launcher$ExtClassLoader";
}

}  // namespace vmpulse::jvm
