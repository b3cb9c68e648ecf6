// Sends HTTP load to the Java workload work.WebServer.
#ifndef VMPULSE_TESTS_SUPPORT_JVMS_WEB_LOAD_H_
#define VMPULSE_TESTS_SUPPORT_JVMS_WEB_LOAD_H_

#include <array>
#include <string>

#include "support/exporter.h"
#include "support/jvms/jvm.h"
#include "support/scratch.h"

namespace vmpulse::test {

class WebLoad {
 public:
  // Starts the server in that JVM.
  explicit WebLoad(Jvm& jvm);

  // Sends the requests over eight connections at once. One in fifty is malformed. Throws if a reply
  // has the wrong status.
  void Run(int requests);

 private:
  Scratch home_;
  std::string url_;
  std::array<HttpClient, 8> clients_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_JVMS_WEB_LOAD_H_
