// Counts OutOfMemoryErrors. The JVM reports those that it throws itself with an event. Those that
// the JDK's Java code throws are known by the method that makes them.
#include <vmpulse/catalog.h>

#include <string>

#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/exceptions/captures.h"

namespace vmpulse::jvm {
namespace {

// From JDK 11, the JVM logs each such event as an error with the tag jvmti, and by default its log
// goes to standard output. So that tag is switched off in every output, unless the user has given
// it a level. The command would reset the decorators if it did not repeat them. The list has a line
// for each output, which may end in options:
//
//    #0: stdout all=warning uptime,level,tags foldmultilines=false
void KeepEventsOutOfLog(const Vm& vm, Java& java) {
  const auto first_word = [](std::string_view text) { return text.substr(0, text.find(' ')); };
  const std::string list = RunCommand(vm, java, "VM.log list");
  if (After(list, " #0: ").empty())
    throw Error(Reason::kUnavailable, "the JVM's log cannot be listed");
  for (int number = 0;; ++number) {
    const std::string output = "#" + std::to_string(number);
    const std::string_view rest = After(list, " " + output + ": ");
    if (rest.empty()) return;
    const std::string_view line = After(rest.substr(0, rest.find('\n')), " all=");
    if (line.starts_with("off") || first_word(line).find("jvmti=") != std::string_view::npos)
      continue;
    std::string_view decorators = first_word(After(line, " "));
    if (decorators.empty() || decorators.find_first_of("=(") != std::string_view::npos) {
      decorators = "none";
    }
    const std::string refusal = RunCommand(
        vm, java,
        "VM.log output=" + output + " what=jvmti=off decorators=" + std::string(decorators));
    if (!refusal.empty()) throw Error(Reason::kUnavailable, "VM.log said: " + refusal);
  }
}

vmpulse_memory_kind KindOfEvent(jint flags, std::string_view description) {
  if ((flags & JVMTI_RESOURCE_EXHAUSTED_THREADS) != 0) return VMPULSE_MEMORY_THREADS;
  if ((flags & JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP) != 0) return VMPULSE_MEMORY_HEAP;
  if (description.starts_with("Requested array size")) return VMPULSE_MEMORY_ARRAY;
  if (description == "Metaspace" || description == "Compressed class space") {
    return VMPULSE_MEMORY_METASPACE;
  }
  return VMPULSE_MEMORY_UNSPECIFIED;
}

void CountOutOfMemory(vmpulse_memory_kind kind, uint64_t count = 1) {
  vmpulse_add(vmpulse_out_of_memory_errors_total(kind), count);
}

class OutOfMemoryProbe : public Probe {
 public:
  explicit OutOfMemoryProbe(Context& context)
      : context_(context),
        on_exhausted_(context.events.AddListener<&jvmtiEventCallbacks::ResourceExhausted>(
            [](JNIEnv*, jint flags, const void*, const char* description) {
              UnlessAgentWork([&] {
                CountOutOfMemory(KindOfEvent(flags, description == nullptr ? "" : description));
              });
            })),
        on_capture_(context.Shared<Captures>().event.AddListener(
            [this](const Capture& capture) { OnCapture(capture); })) {}

  bool Start(Java& java) override {
    const Vm& vm = context_.vm;
    if (vm.version() > 8 && !on_exhausted_.is_enabled()) {
      if (!CanRunCommands(vm, java)) {
        if (context_.options.mode(probe::out_of_memory) == ProbeMode::kAuto) return false;
        throw Error(Reason::kUnavailable, "it needs the module jdk.management");
      }
      KeepEventsOutOfLog(vm, java);
    }
    vm.Acquire({.can_generate_resource_exhaustion_heap_events = 1,
                .can_generate_resource_exhaustion_threads_events = 1});
    // Each series starts at 0, so that a query sees the first error as a rise.
    for (const auto kind : {VMPULSE_MEMORY_HEAP, VMPULSE_MEMORY_METASPACE, VMPULSE_MEMORY_THREADS,
                            VMPULSE_MEMORY_ARRAY}) {
      CountOutOfMemory(kind, 0);
    }
    if (Captures::AreCounted(context_.options)) CountOutOfMemory(VMPULSE_MEMORY_DIRECT, 0);
    on_exhausted_.SetEnabled(true);
    on_capture_.SetEnabled(true);
    return true;
  }

  void Stop(Java& /*java*/) override {
    on_exhausted_.SetEnabled(false);
    on_capture_.SetEnabled(false);
  }

 private:
  // Other places are not counted, because programs also make such errors that they never throw.
  void OnCapture(const Capture& capture) const {
    // That is Netty's, which has its own limit. Libraries move it to packages of their own.
    if (capture.signature.ends_with("/OutOfDirectMemoryError;")) {
      return CountOutOfMemory(VMPULSE_MEMORY_DIRECT);
    }
    if (capture.signature != "Ljava/lang/OutOfMemoryError;") return;
    Making making(context_.vm, capture);
    const Frame* frame = making.stack.At(making.depth);
    if (frame == nullptr || !frame->is_jdk) return;
    if (frame->type == "java/nio/Bits" ||
        frame->method.find("allocateMemory") != std::string::npos) {
      CountOutOfMemory(VMPULSE_MEMORY_DIRECT);
    } else if (frame->method == "hugeLength" || frame->method == "hugeCapacity") {
      CountOutOfMemory(VMPULSE_MEMORY_ARRAY);
    }
  }

  Context& context_;
  Listener& on_exhausted_;
  Listener& on_capture_;
};

}  // namespace

std::unique_ptr<Probe> MakeOutOfMemoryProbe(Context& context) {
  return std::make_unique<OutOfMemoryProbe>(context);
}

}  // namespace vmpulse::jvm
