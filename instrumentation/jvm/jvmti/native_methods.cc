#include "jvm/jvmti/native_methods.h"

#include <array>
#include <cstdio>
#include <vector>

namespace vmpulse::jvm {
namespace {

// Escapes a name as in "Resolving Native Method Names" of the JNI specification. The text is in
// modified UTF-8, so each sequence of bytes is one UTF-16 unit.
std::string Mangled(std::string_view text) {
  constexpr std::string_view kEscaped = "_;[";
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned unit = static_cast<unsigned char>(text[i]);
    if (unit >= 0x80) unit &= unit < 0xe0 ? 0x1fU : 0x0fU;
    const bool is_ascii = (text[i] & 0x80) == 0;
    while (i + 1 < text.size() && (text[i + 1] & 0xc0) == 0x80) {
      unit = unit << 6 | static_cast<unsigned>(text[++i] & 0x3f);
    }
    const char c = is_ascii ? text[i] : '\0';
    if ((c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
      name += c;
    } else if (c == '/') {
      name += '_';
    } else if (const size_t index = kEscaped.find(c); index != std::string_view::npos) {
      name += "_" + std::to_string(index + 1);
    } else {
      std::array<char, 16> escape{};
      snprintf(escape.data(), escape.size(), "_0%04x", unit);
      name += escape.data();
    }
  }
  return name;
}

}  // namespace

NativeMethods::NativeMethods(const Vm& vm) : vm_(vm) {
  libraries_.Refresh();
  agent_ = libraries_.Find(reinterpret_cast<const void*>(&Mangled));
  jvm_ = libraries_.Find(reinterpret_cast<const void*>(vm.jvmti()->functions->GetPhase));
}

const std::string* NativeMethods::RecordBind(jmethodID method, const void* code) {
  libraries_.Refresh();
  const std::string* library = libraries_.Find(code);
  const std::lock_guard lock(mutex_);
  return UnlessAgent(bound_[method] = library != nullptr ? library : &unknown_);
}

const std::string* NativeMethods::Caller(JNIEnv* env, const void* return_address) {
  libraries_.Refresh();
  const std::string* library = libraries_.Find(return_address);
  // A tail call returns straight to the JVM's stub for the native method.
  const bool is_known = library != nullptr && library != interposer_;
  return UnlessAgentOrJvm(is_known ? library : LibraryOf(env, Current()));
}

const std::string* NativeMethods::CachedCaller(JNIEnv* env, const void* return_address) {
  const std::string* library = libraries_.Find(return_address);
  return library != nullptr && library != interposer_ ? UnlessAgentOrJvm(library)
                                                      : Caller(env, return_address);
}

void NativeMethods::RecordInterposer(const void* code) {
  libraries_.Refresh();
  interposer_ = UnlessAgent(libraries_.Find(code));
}

bool NativeMethods::IsJdkOrAgent(const void* code) {
  libraries_.Refresh();
  const std::string* library = libraries_.Find(code);
  return library != nullptr && (UnlessAgentOrJvm(library) == nullptr || *library == "libjava.so");
}

jmethodID NativeMethods::Current() const {
  jmethodID method = nullptr;
  jlocation location = 0;
  vm_.jvmti()->GetFrameLocation(nullptr, 0, &method, &location);
  return location == -1 ? method : nullptr;
}

const std::string* NativeMethods::LibraryOf(JNIEnv* env, jmethodID method) {
  if (method == nullptr) return &unknown_;
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = bound_.find(method); found != bound_.end()) return found->second;
  }
  const std::string* library = Search(env, method);
  const std::lock_guard lock(mutex_);
  return bound_.try_emplace(method, library).first->second;
}

// Finds the library of a method that was bound before the agent was attached, by looking up the
// same symbols as the JVM did.
const std::string* NativeMethods::Search(JNIEnv* env, jmethodID method) {
  char* name = nullptr;
  char* descriptor = nullptr;
  Check(vm_.jvmti()->GetMethodName(method, &name, &descriptor, nullptr), "GetMethodName");
  const std::array owned = {vm_.Own(name), vm_.Own(descriptor)};
  jclass holder = nullptr;
  Check(vm_.jvmti()->GetMethodDeclaringClass(method, &holder), "GetMethodDeclaringClass");
  const std::string signature = vm_.Signature(holder).get();
  env->DeleteLocalRef(holder);

  const std::string symbol =
      "Java_" + Mangled(signature.substr(1, signature.size() - 2)) + "_" + Mangled(name);
  const std::string_view parameters(descriptor + 1);
  std::vector<void*> found = FindSymbols(symbol);
  if (found.empty()) {
    found = FindSymbols(symbol + "__" + Mangled(parameters.substr(0, parameters.find(')'))));
  }
  const std::string* library = found.size() == 1 ? libraries_.Find(found.front()) : nullptr;
  return library != nullptr ? library : &unknown_;
}

const std::string* NativeMethods::UnlessAgent(const std::string* library) const {
  return library == agent_ ? nullptr : library;
}

const std::string* NativeMethods::UnlessAgentOrJvm(const std::string* library) const {
  return library == jvm_ ? nullptr : UnlessAgent(library);
}

}  // namespace vmpulse::jvm
