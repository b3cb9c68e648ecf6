// Getting the buffer pools' beans initialises file channels and networking. That reads properties
// such as java.net.preferIPv4Stack once and for all, though main may be about to set them. So until
// the application has used a file channel, only the direct pool is read, without its bean, and the
// mapped pools are known to be empty. On a JDK whose internals are not known, no pool is read until
// then.
#include "jvm/probes/runtime/buffer_pools.h"

#include <string>

#include "format/vocabulary.h"
#include "jvm/hotspot/free_memory.h"
#include "jvm/hotspot/management.h"

namespace vmpulse::jvm {
namespace {

// A null pool is empty.
void Put(Java& java, jobject pool, const std::string& name, PolledValues& out) {
  const auto put = [&](const vmpulse_family_spec& family, const char* getter) {
    out.Put(family, pool == nullptr ? 0 : LongOf(java, pool, getter), {name.c_str()});
  };
  put(vocabulary::jvm_buffer_pool_used_bytes, "getMemoryUsed");
  put(vocabulary::jvm_buffer_pool_capacity_bytes, "getTotalCapacity");
  put(vocabulary::jvm_buffer_pool_used_buffers, "getCount");
}

bool HasUsedFileChannels(Java& java) {
  static const auto find_loaded =
      reinterpret_cast<jclass (*)(JNIEnv*, jobject, jstring)>(Vm::Function("JVM_FindLoadedClass"));
  return java.Checked(find_loaded(java.env(), nullptr, java.String("sun.nio.ch.FileChannelImpl")),
                      "JVM_FindLoadedClass") != nullptr;
}

// Returns the internal object behind the direct pool's bean, which has the same getters. Its
// package differs between JDK 8, JDK 11, and JDK 17 and later.
jobject DirectPool(int version, Java& java) {
  const std::string package = version == 8    ? "sun/misc/"
                              : version == 11 ? "jdk/internal/misc/"
                                              : "jdk/internal/access/";
  const std::string holder = version <= 11 ? package + "JavaNioAccess" : "jdk/internal/misc/VM";
  jobject access =
      java.CallStatic(java.Class((package + "SharedSecrets").c_str()), "getJavaNioAccess",
                      ("()L" + package + "JavaNioAccess;").c_str());
  return java.Call(access, "getDirectBufferPool", ("()L" + holder + "$BufferPool;").c_str());
}

}  // namespace

void BufferPools::Read(const Context& context, Java& java, PolledValues& out) {
  const bool may_have_mapped = has_used_beans_ || HasUsedFileChannels(java);
  if (may_have_mapped && !has_used_beans_) has_used_beans_ = HasFreeMemory(context.vm, java);
  if (has_used_beans_) {
    for (jobject pool : Beans(java, "BufferPool")) Put(java, pool, NameOfBean(java, pool), out);
    return;
  }
  const int version = context.vm.version();
  if (!context.IsJdkKnown() || (version != 8 && version != 11 && version < 17)) return;
  Put(java, DirectPool(version, java), "direct", out);
  if (may_have_mapped) return;
  Put(java, nullptr, "mapped", out);
  if (version >= 17) Put(java, nullptr, "mapped - 'non-volatile memory'", out);
}

}  // namespace vmpulse::jvm
