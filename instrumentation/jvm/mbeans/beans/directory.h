// The beans of the JVM's platform MBean server.
#ifndef VMPULSE_JVM_MBEANS_BEANS_DIRECTORY_H_
#define VMPULSE_JVM_MBEANS_BEANS_DIRECTORY_H_

#include <memory>
#include <vector>

#include "jvm/jvmti/global_reference.h"
#include "jvm/mbeans/beans/bean.h"
#include "jvm/mbeans/beans/rules.h"

namespace vmpulse::jvm::mbeans {

// Returns whether the application has created the server. It initialises no class.
bool HasPlatformServer(const Vm& vm, Java& java);

// The beans that some rules included at one time. The list never changes.
struct Listing {
  std::shared_ptr<Rules> rules;
  jint number;
  GlobalReference server;
  GlobalReference java_beans;  // An array in the order of `beans`.
  std::vector<std::shared_ptr<Bean>> beans;
};

// One thread at a time may use it.
class Directory {
 public:
  // Creates the server if there is none.
  Directory(const Vm& vm, Java& java);
  ~Directory();
  Directory(const Directory&) = delete;
  Directory& operator=(const Directory&) = delete;

  // Begins a poll. Returns the last listing if nothing has changed. A bean that is in both is the
  // same object. After an Error, the directory must not be used again.
  std::shared_ptr<const Listing> List(Java& java, const std::shared_ptr<Rules>& rules);

 private:
  const Vm& vm_;
  GlobalReference object_;
  std::shared_ptr<const Listing> last_;
};

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_BEANS_DIRECTORY_H_
