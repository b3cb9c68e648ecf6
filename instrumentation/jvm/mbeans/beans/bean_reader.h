// Reads a bean through the agent's Java classes.
#ifndef VMPULSE_JVM_MBEANS_BEANS_BEAN_READER_H_
#define VMPULSE_JVM_MBEANS_BEANS_BEAN_READER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "jvm/jvmti/java_calls.h"
#include "jvm/mbeans/beans/directory.h"
#include "jvm/mbeans/series/reading.h"

namespace vmpulse::jvm::mbeans {

// Must be called before anything else in this folder calls Java. It initialises no class, and does
// nothing the second time. Throws Error.
void DefineClasses(const Vm& vm, Java& java);

// Returns the attribute whose getter or value a read of the bean is waiting for. That is empty if
// it is not known, and there is none while the read is matching patterns.
std::optional<std::string> AwaitedAttribute(Java& java, const Listing& listing, size_t position);

// Reads the beans of one listing on the thread that made it. It keeps no other bean alive than the
// one that it is reading, because a getter may never return.
class BeanReader {
 public:
  BeanReader(const Vm& vm, JNIEnv* env, const std::shared_ptr<const Listing>& listing);

  // Fills in `reading`, and returns how long the getters took. A bean that cannot be read has a
  // failed attribute and no entries.
  Bean::Duration Read(size_t position, Reading& reading);

  [[nodiscard]] Rules& rules() const { return *rules_; }

 private:
  const Vm& vm_;
  Java java_;
  std::weak_ptr<const Listing> listing_;
  std::shared_ptr<Rules> rules_;
  jint listing_number_;
  jobject server_;
  jmethodID read_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_BEAN_READER_H_
