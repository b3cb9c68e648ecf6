#include "jvm/jvmti/vm.h"

#include <algorithm>
#include <chrono>
#include <span>
#include <thread>

#include "jvm/jvmti/error.h"
#include "jvm/jvmti/libraries.h"

namespace vmpulse::jvm {

namespace {

// A JVM accepts an attach a little before JVMTI is ready, so this waits for up to 5 seconds.
void AwaitStartUp(const std::function<bool()>& is_over) {
  for (int attempt = 0; !is_over(); ++attempt) {
    if (attempt == 500) throw Error(Reason::kJvmError, "the JVM is starting or ending");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace

void Check(jvmtiError error, const char* function) {
  if (error == JVMTI_ERROR_NONE) return;
  throw Error(Reason::kJvmError,
              std::string(function) + " gave JVMTI error " + std::to_string(error));
}

Vm::Vm(JavaVM* java_vm) {
  jint result = JNI_OK;
  AwaitStartUp([&] {
    result = java_vm->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_2);
    return result != JNI_EDETACHED;
  });
  if (result != JNI_OK) {
    throw Error(Reason::kUnavailable, "this JVM has no tool interface");
  }
  const std::string name = Property("java.vm.name");
  if (name.find("OpenJDK") == std::string::npos && name.find("HotSpot") == std::string::npos) {
    throw Error(Reason::kUnavailable, "the agent needs HotSpot, and this is " + name);
  }
  jint number = 0;
  Check(jvmti_->GetVersionNumber(&number), "GetVersionNumber");
  // JDK 8 has JVMTI 1.2. From JDK 9 on, JVMTI has the same major version as the JDK.
  version_ = std::max(8, (number & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR);
}

void Vm::AwaitLivePhase() const {
  AwaitStartUp([this] {
    jvmtiPhase phase = JVMTI_PHASE_DEAD;
    return jvmti_->GetPhase(&phase) == JVMTI_ERROR_NONE && phase == JVMTI_PHASE_LIVE;
  });
}

std::string Vm::Property(const char* name) const {
  char* value = nullptr;
  if (jvmti_->GetSystemProperty(name, &value) != JVMTI_ERROR_NONE || value == nullptr) return {};
  return Own(value).get();
}

void* Vm::Function(const char* name) {
  const std::vector<void*> found = FindSymbols(name);
  if (found.empty()) throw Error(Reason::kUnavailable, std::string("this JVM has no ") + name);
  return found.front();
}

bool Vm::TryAcquire(const jvmtiCapabilities& capabilities) const {
  return jvmti_->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE;
}

void Vm::Acquire(const jvmtiCapabilities& capabilities) const {
  if (TryAcquire(capabilities)) return;
  throw Error(Reason::kUnavailable, "this JVM does not grant the JVMTI capability");
}

Vm::Owned<jniNativeInterface> Vm::JniFunctions() const {
  jniNativeInterface* table = nullptr;
  Check(jvmti_->GetJNIFunctionTable(&table), "GetJNIFunctionTable");
  return Own(table);
}

void Vm::PatchJniFunctions(const std::function<void(jniNativeInterface&)>& patch) const {
  const auto table = JniFunctions();
  patch(*table);
  Check(jvmti_->SetJNIFunctionTable(table.get()), "SetJNIFunctionTable");
}

bool Vm::IsInitialised(jclass type) const {
  jint status = 0;
  Check(jvmti_->GetClassStatus(type, &status), "GetClassStatus");
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

std::map<std::string, jfieldID, std::less<>> Vm::Fields(jclass type) const {
  jint count = 0;
  jfieldID* list = nullptr;
  Check(jvmti_->GetClassFields(type, &count, &list), "GetClassFields");
  const auto owned = Own(list);
  std::map<std::string, jfieldID, std::less<>> fields;
  for (jfieldID field : std::span(list, static_cast<size_t>(count))) {
    char* name = nullptr;
    Check(jvmti_->GetFieldName(type, field, &name, nullptr, nullptr), "GetFieldName");
    fields[Own(name).get()] = field;
  }
  return fields;
}

Vm::Owned<char> Vm::Signature(jclass type) const {
  char* signature = nullptr;
  Check(jvmti_->GetClassSignature(type, &signature, nullptr), "GetClassSignature");
  return Own(signature);
}

}  // namespace vmpulse::jvm
