// The public getLastGcInfo has this data, but creating its GcInfo initialises some 250 classes and
// allocates several times as much. So this calls the native method behind it, and intercepts the
// JNI call that would create the GcInfo.
#include "jvm/probes/memory/last_collection.h"

#include <cstdarg>
#include <string>

#include "jvm/hotspot/management.h"

namespace vmpulse::jvm {
namespace {

struct Interception {
  jmethodID constructor;
  decltype(jniNativeInterface::NewObjectV) next;
  std::optional<Collection> collection;
};
constinit Interception interception{};

// The first arguments of GcInfo's constructor are its builder, and the collection's number, start
// time and end time.
jobject JNICALL Intercept(JNIEnv* env, jclass type, jmethodID constructor, va_list arguments) {
  if (constructor != interception.constructor) {
    return interception.next(env, type, constructor, arguments);
  }
  va_arg(arguments, jobject);
  const auto number = static_cast<double>(va_arg(arguments, jlong));
  va_arg(arguments, jlong);
  interception.collection = {number, static_cast<double>(va_arg(arguments, jlong))};
  return nullptr;
}

std::vector<double> Used(Java& java, jobject usages) {
  std::vector<double> used;
  for (jsize i = 0, count = java.Length(usages); i < count; ++i) {
    used.push_back(LongOf(java, java.Element(usages, i), "getUsed"));
  }
  return used;
}

std::string BuilderName(const Vm& vm) {
  return vm.version() > 8 ? "com/sun/management/internal/GcInfoBuilder"
                          : "sun/management/GcInfoBuilder";
}

}  // namespace

void PrepareLastCollection(const Vm& vm, Java& java) {
  // From JDK 9 on, the native method is in a library of its own, which this class loads.
  if (vm.version() > 8) java.Class("com/sun/management/internal/PlatformMBeanProviderImpl");
  java.Class(BuilderName(vm).c_str());
  java.Class("com/sun/management/GcInfo");
  java.Class("java/lang/management/MemoryUsage");
}

std::optional<Collection> LastCollection(const Vm& vm, Java& java, jobject collector,
                                         size_t pool_count) {
  JNIEnv* env = java.env();
  const auto new_array = [&](const char* type, size_t size) {
    return java.Checked(env->NewObjectArray(static_cast<jsize>(size), java.Class(type), nullptr),
                        "new array");
  };
  jobject before = new_array("java/lang/management/MemoryUsage", pool_count);
  jobject after = new_array("java/lang/management/MemoryUsage", pool_count);
  // HotSpot has one further attribute, an int: the number of threads.
  jobject values = new_array("java/lang/Object", 1);
  jcharArray types = java.Checked(env->NewCharArray(1), "new array");
  const jchar type = 'I';
  env->SetCharArrayRegion(types, 0, 1, &type);
  java.Check("SetCharArrayRegion");
  const std::string builder_name = BuilderName(vm);
  jobject builder = java.Checked(env->AllocObject(java.Class(builder_name.c_str())), "AllocObject");

  const auto table = vm.JniFunctions();
  const std::string signature = "(L" + builder_name +
                                ";JJJ[Ljava/lang/management/MemoryUsage;"
                                "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V";
  jmethodID constructor =
      java.Method(java.Class("com/sun/management/GcInfo"), "<init>", signature.c_str());
  interception = {constructor, std::exchange(table->NewObjectV, Intercept)};
  const ScopedJniTable patched(env, *table);
  java.Call(builder, "getLastGcInfo0",
            "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C"
            "[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)"
            "Lcom/sun/management/GcInfo;",
            collector, jint{1}, values, types, before, after);
  if (interception.collection) {
    interception.collection->before = Used(java, before);
    interception.collection->after = Used(java, after);
  }
  return std::move(interception.collection);
}

}  // namespace vmpulse::jvm
