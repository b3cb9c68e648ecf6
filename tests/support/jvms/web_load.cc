#include "support/jvms/web_load.h"

#include <fmt/format.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {

WebLoad::WebLoad(Jvm& jvm)
    : url_(fmt::format("http://127.0.0.1:{}/items?id=",
                       Figures(jvm.Do("WebServer.start " + home_.path())).at("port"))) {}

void WebLoad::Run(int requests) {
  std::atomic<int> next = 0;
  std::atomic<int> errors = 0;
  std::vector<std::jthread> threads;
  threads.reserve(clients_.size());
  for (HttpClient& client : clients_) {
    threads.emplace_back([&] {
      for (int i = next++; i < requests; i = next++) {
        const bool is_bad = i % 50 == 0;
        const Reply reply = client.Request(url_ + (is_bad ? "x" : std::to_string(i)));
        if (reply.status != (is_bad ? 400 : 200)) ++errors;
      }
    });
  }
  threads.clear();
  if (errors > 0) throw std::runtime_error(fmt::format("{} requests failed", errors.load()));
}

}  // namespace vmpulse::test
