#include "jvm/mbeans/beans/directory.h"

#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm::mbeans {
namespace {

std::shared_ptr<Bean> NewBean(Java& java, jobject java_bean) {
  auto bean = std::make_shared<Bean>();
  jobject name = java.ObjectField(java_bean, "name", "Ljavax/management/ObjectName;");
  bean->name = FromModifiedUtf8(java.Text(java.Call(name, "toString", "()Ljava/lang/String;")));
  return bean;
}

}  // namespace

// MBeanServerFactory.findMBeanServer would initialise classes that start java.util.logging, and
// cannot tell the platform's server from others.
bool HasPlatformServer(const Vm& vm, Java& java) {
  static auto* const name = java.NewGlobal(java.String("java.lang.management.ManagementFactory"));
  jclass factory = FindLoadedClass(java.env(), name);
  return factory != nullptr && vm.IsInitialised(factory) &&
         java.StaticField(factory, "platformMBeanServer", "Ljavax/management/MBeanServer;") !=
             nullptr;
}

Directory::Directory(const Vm& vm, Java& java)
    : vm_(vm), object_(java, java.New(java.LoadClass("vmpulse/mbeans/Directory"))) {}

Directory::~Directory() {
  IgnoreErrors(
      [this] { Java(vm_, object_.CurrentEnv()).Call<void>(object_.get(), "close", "()V"); });
}

std::shared_ptr<const Listing> Directory::List(Java& java, const std::shared_ptr<Rules>& rules) {
  java.Call<void>(rules->compiled.get(), "beginPoll", "()V");
  jobject changes =
      java.Call(object_.get(), "update", "(Lvmpulse/mbeans/RuleSet;)[I", rules->compiled.get());
  if (changes == nullptr) return last_;
  std::vector<jint> former_positions(static_cast<size_t>(java.Length(changes)));
  java.env()->GetIntArrayRegion(static_cast<jintArray>(changes), 0, java.Length(changes),
                                former_positions.data());
  java.Check("GetIntArrayRegion");

  jobject array = java.ObjectField(object_.get(), "beans", "[Lvmpulse/mbeans/Bean;");
  std::vector<std::shared_ptr<Bean>> beans;
  beans.reserve(former_positions.size());
  for (const jint former : former_positions) {
    if (former >= 0) {
      beans.push_back(last_->beans.at(static_cast<size_t>(former)));
    } else {
      Java frame(vm_, java.env());
      beans.push_back(NewBean(frame, frame.Element(array, static_cast<jsize>(beans.size()))));
    }
  }
  jobject server = java.ObjectField(object_.get(), "server", "Ljavax/management/MBeanServer;");
  // NOLINTNEXTLINE(modernize-make-shared): a GlobalReference cannot be moved.
  last_.reset(new Listing{
      rules, last_ ? last_->number + 1 : 0, {java, server}, {java, array}, std::move(beans)});
  return last_;
}

}  // namespace vmpulse::jvm::mbeans
