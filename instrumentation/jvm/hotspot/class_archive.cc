#include "jvm/hotspot/class_archive.h"

#include "common/text.h"
#include "jvm/hotspot/commands.h"
#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

// Before JDK 13, a JVM that writes an archive runs no application. The JDK has a method for the
// question from 16 on, and initialises its class at start-up.
bool MayWriteArchive(const Vm& vm, Java& java) {
  if (vm.version() < 13) return false;
  if (vm.version() < 16) {
    return !After(RunCommand(vm, java, "VM.flags"), "-XX:ArchiveClassesAtExit=").empty();
  }
  return java.CallStatic<jboolean>(java.Class("jdk/internal/misc/CDS"), "isDumpingArchive",
                                   "()Z") == JNI_TRUE;
}

}  // namespace

void RequireNoClassArchive(const Vm& vm, Java& java) {
  if (!MayWriteArchive(vm, java)) return;
  throw Error(Reason::kNeedsRestart,
              "this JVM is recording a class archive, which would keep the agent's code. Restart "
              "it without ArchiveClassesAtExit, AutoCreateSharedArchive, RecordDynamicDumpInfo, "
              "AOTCacheOutput or AOTMode=record");
}

}  // namespace vmpulse::jvm
