// The oracle for bytecode counting: an agent that single-steps the JVM. At exit it prints what the
// package `counted` has executed since Counted.step, as lines of a name and a count.
#include <jvmti.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace {

struct Method {
  std::string label;  // It is empty for a method outside the package.
  std::vector<unsigned char> code;
};

struct Previous {
  int opcode;
  jlocation location;
};

jvmtiEnv* jvmti = nullptr;
std::mutex mutex;
std::map<jmethodID, Method> methods;
std::map<std::string, uint64_t> counts;
thread_local std::vector<std::optional<Previous>> frames;  // Only those of the package.

const Method& Find(jmethodID id) {
  const auto [entry, is_new] = methods.try_emplace(id);
  Method& method = entry->second;
  if (!is_new) return method;
  jclass type = nullptr;
  char* signature = nullptr;
  jvmti->GetMethodDeclaringClass(id, &type);
  jvmti->GetClassSignature(type, &signature, nullptr);
  const std::string owner = signature;
  if (!owner.starts_with("Lcounted/") || owner.find("$$Lambda") != std::string::npos) return method;

  char* name = nullptr;
  jvmti->GetMethodName(id, &name, &signature, nullptr);
  method.label = "counted." + owner.substr(9, owner.size() - 10) + "." + name + signature;
  jint size = 0;
  unsigned char* code = nullptr;
  jvmti->GetBytecodes(id, &size, &code);
  method.code.assign(code, code + size);
  return method;
}

void CountVariable(const unsigned char* code) {
  const bool is_wide = code[0] == 196;
  const int opcode = code[is_wide ? 1 : 0];
  const auto count = [](const char* op, int slot) {
    ++counts[std::string("local,") + op + "," + (slot < 31 ? std::to_string(slot) : "31+")];
  };
  const auto slot = [&] { return is_wide ? code[2] * 256 + code[3] : code[1]; };
  if ((opcode >= 21 && opcode <= 25) || opcode == 132 || opcode == 169) count("load", slot());
  if ((opcode >= 54 && opcode <= 58) || opcode == 132) count("store", slot());
  if (opcode >= 26 && opcode <= 45) count("load", (opcode - 26) % 4);
  if (opcode >= 59 && opcode <= 78) count("store", (opcode - 59) % 4);
}

bool IsBranch(int opcode) {
  return (opcode >= 153 && opcode <= 167) || opcode == 170 || opcode == 171 ||
         (opcode >= 198 && opcode <= 200);
}

// The sizes are those of chapter 6 of the JVM's specification.
jlocation EndOfInstruction(const std::vector<unsigned char>& code, jlocation location) {
  const auto byte = [&code](jlocation at) { return code.at(static_cast<size_t>(at)); };
  const auto word = [&byte](jlocation at) {
    return static_cast<int32_t>(uint32_t{byte(at)} << 24 | uint32_t{byte(at + 1)} << 16 |
                                uint32_t{byte(at + 2)} << 8 | byte(at + 3));
  };
  const int opcode = byte(location);
  const jlocation table = (location + 4) / 4 * 4;
  if (opcode == 170) return table + 12 + 4 * (jlocation{word(table + 8)} - word(table + 4) + 1);
  if (opcode == 171) return table + 8 + 8 * jlocation{word(table + 4)};
  if (opcode == 196) return location + (byte(location + 1) == 132 ? 6 : 4);
  struct Sizes {
    int first, last, size;
  };
  for (const auto [first, last, size] : std::initializer_list<Sizes>{{16, 16, 2},
                                                                     {17, 17, 3},
                                                                     {18, 18, 2},
                                                                     {19, 20, 3},
                                                                     {21, 25, 2},
                                                                     {54, 58, 2},
                                                                     {132, 132, 3},
                                                                     {153, 168, 3},
                                                                     {169, 169, 2},
                                                                     {178, 184, 3},
                                                                     {185, 186, 5},
                                                                     {187, 187, 3},
                                                                     {188, 188, 2},
                                                                     {189, 189, 3},
                                                                     {192, 193, 3},
                                                                     {197, 197, 4},
                                                                     {198, 199, 3},
                                                                     {200, 201, 5}}) {
    if (opcode >= first && opcode <= last) return location + size;
  }
  return location + 1;
}

void JNICALL OnStep(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/, jmethodID id,
                    jlocation location) {
  const std::lock_guard lock(mutex);
  const Method& method = Find(id);
  if (method.label.empty()) return;
  const unsigned char* code = &method.code.at(static_cast<size_t>(location));
  ++counts["opcode," + std::to_string(*code)];
  CountVariable(code);
  if (const std::optional<Previous>& previous = frames.back()) {
    const std::string pair = std::to_string(previous->opcode) + "," + std::to_string(*code);
    ++counts["pair," + pair];
    if (location == EndOfInstruction(method.code, previous->location)) ++counts["adjacent," + pair];
    if (IsBranch(previous->opcode) && location <= previous->location) {
      ++counts["method," + method.label + ",backedge"];
    }
  }
  frames.back() = {*code, location};
}

void OnEntryOrExit(jmethodID id, bool is_entry) {
  const std::lock_guard lock(mutex);
  const Method& method = Find(id);
  if (method.label.empty()) return;
  ++counts["method," + method.label + (is_entry ? ",entry" : ",exit")];
  frames.resize(is_entry ? frames.size() + 1 : frames.size() - 1);
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*options*/, void* /*reserved*/) {
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  const jvmtiCapabilities capabilities = {.can_get_bytecodes = 1,
                                          .can_generate_single_step_events = 1,
                                          .can_generate_method_entry_events = 1,
                                          .can_generate_method_exit_events = 1};
  jvmtiEventCallbacks callbacks{};
  callbacks.SingleStep = OnStep;
  callbacks.MethodEntry = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID id) {
    OnEntryOrExit(id, true);
  };
  callbacks.MethodExit = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID id, jboolean, jvalue) {
    OnEntryOrExit(id, false);
  };
  callbacks.VMDeath = [](jvmtiEnv*, JNIEnv*) {
    const std::lock_guard lock(mutex);
    for (const auto& [name, count] : counts) std::printf("%s %lu\n", name.c_str(), count);
    std::fflush(stdout);
  };
  const bool is_ready = jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE &&
                        jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE;
  return is_ready ? JNI_OK : JNI_ERR;
}

extern "C" JNIEXPORT void JNICALL Java_work_Counted_step(JNIEnv* /*env*/, jclass /*type*/) {
  for (const jvmtiEvent event : {JVMTI_EVENT_SINGLE_STEP, JVMTI_EVENT_METHOD_ENTRY,
                                 JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_VM_DEATH}) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
}
