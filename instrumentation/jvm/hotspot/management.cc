#include "jvm/hotspot/management.h"

namespace vmpulse::jvm {
namespace {

jclass Factory(Java& java) { return java.Class("sun/management/ManagementFactoryHelper"); }

}  // namespace

jobject Bean(Java& java, const std::string& kind) {
  return java.CallStatic(Factory(java), ("get" + kind + "MXBean").c_str(),
                         ("()Ljava/lang/management/" + kind + "MXBean;").c_str());
}

std::vector<jobject> Beans(Java& java, const std::string& kind) {
  return java.Items(
      java.CallStatic(Factory(java), ("get" + kind + "MXBeans").c_str(), "()Ljava/util/List;"));
}

jobject HotspotRuntime(Java& java) {
  return java.CallStatic(Factory(java), "getHotspotRuntimeMBean",
                         "()Lsun/management/HotspotRuntimeMBean;");
}

std::string NameOfBean(Java& java, jobject bean) {
  return java.Text(java.Call(bean, "getName", "()Ljava/lang/String;"));
}

double IntOf(Java& java, jobject bean, const char* getter) {
  return java.Call<jint>(bean, getter, "()I");
}

double LongOf(Java& java, jobject bean, const char* getter) {
  return static_cast<double>(java.Call<jlong>(bean, getter, "()J"));
}

}  // namespace vmpulse::jvm
