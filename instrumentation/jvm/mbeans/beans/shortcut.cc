#include "jvm/mbeans/beans/shortcut.h"

#include <atomic>

namespace vmpulse::jvm::mbeans {
namespace {

std::atomic<const Vm*> vm_with_known_internals = nullptr;

// JNI may read private fields, whatever their module is.
struct ServerInternals {
  explicit ServerInternals(Java& java)
      : server(java.NewGlobal(java.LoadClass("com/sun/jmx/mbeanserver/JmxMBeanServer"))),
        interceptor(java.NewGlobal(
            java.LoadClass("com/sun/jmx/interceptor/DefaultMBeanServerInterceptor"))),
        interceptor_field(java.Field(server, "mbsInterceptor", "Ljavax/management/MBeanServer;")),
        repository_field(
            java.Field(interceptor, "repository", "Lcom/sun/jmx/mbeanserver/Repository;")),
        retrieve(java.Method(java.LoadClass("com/sun/jmx/mbeanserver/Repository"), "retrieve",
                             "(Ljavax/management/ObjectName;)Ljavax/management/DynamicMBean;")) {}

  jclass server;
  jclass interceptor;
  jfieldID interceptor_field;
  jfieldID repository_field;
  jmethodID retrieve;
};

// Returns null if they are not as expected.
const ServerInternals* FindInternals(const Vm& vm, JNIEnv* env) try {
  Java java(vm, env);
  return new ServerInternals(java);
} catch (const std::exception&) {
  return nullptr;
}

// An application that has replaced the server or its interceptor expects all calls to go there.
jobject FindBean(JNIEnv* env, jclass /*type*/, jobject server, jobject name) {
  const Vm* vm = vm_with_known_internals;
  if (vm == nullptr) return nullptr;
  static const ServerInternals* const internals = FindInternals(*vm, env);
  const auto is_exactly = [env](jobject object, jclass type) {
    return env->IsSameObject(env->GetObjectClass(object), type) == JNI_TRUE;
  };
  if (internals == nullptr || !is_exactly(server, internals->server)) return nullptr;
  jobject interceptor = env->GetObjectField(server, internals->interceptor_field);
  if (!is_exactly(interceptor, internals->interceptor)) return nullptr;
  return env->CallObjectMethod(env->GetObjectField(interceptor, internals->repository_field),
                               internals->retrieve, name);
}

}  // namespace

void BindShortcut(Java& java) {
  java.Bind(java.LoadClass("vmpulse/mbeans/Shortcut"),
            {"find",
             "(Ljavax/management/MBeanServer;Ljavax/management/ObjectName;)Ljavax/management/"
             "DynamicMBean;",
             reinterpret_cast<void*>(&FindBean)});
}

void AllowShortcuts(const Vm& vm, bool is_allowed) {
  vm_with_known_internals = is_allowed ? &vm : nullptr;
}

}  // namespace vmpulse::jvm::mbeans
