// A webhook that receives Alertmanager's notifications.
#ifndef VMPULSE_TESTS_DEPLOY_WEBHOOK_H_
#define VMPULSE_TESTS_DEPLOY_WEBHOOK_H_

#include <civetweb.h>

#include <array>
#include <map>
#include <mutex>

#include "deploy/fixture.h"

namespace vmpulse::test {

// Listens on port 8080 of the test's own network namespace. Thread-safe.
class Webhook {
 public:
  Webhook() {
    std::array<const char*, 5> options = {"listening_ports", "8080", "num_threads", "2", nullptr};
    mg_callbacks callbacks{};
    callbacks.begin_request = OnRequest;
    mg_init_library(0);
    server_ = mg_start(&callbacks, this, options.data());
  }
  ~Webhook() { mg_stop(server_); }
  Webhook(const Webhook&) = delete;
  Webhook& operator=(const Webhook&) = delete;

  // The latest notification of each alert, by name.
  std::map<std::string, Json> Alerts() {
    const std::scoped_lock lock(mutex_);
    return alerts_;
  }

 private:
  static int OnRequest(mg_connection* connection) {
    const mg_request_info& request = *mg_get_request_info(connection);
    std::string body(static_cast<size_t>(request.content_length), '\0');
    mg_read(connection, body.data(), body.size());
    const Json message = Json::parse(body);
    auto& self = *static_cast<Webhook*>(request.user_data);
    const std::scoped_lock lock(self.mutex_);
    for (const Json& alert : message["alerts"]) self.alerts_[alert["labels"]["alertname"]] = alert;
    mg_send_http_ok(connection, "text/plain", 0);
    return 200;
  }

  std::mutex mutex_;
  std::map<std::string, Json> alerts_;
  mg_context* server_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_DEPLOY_WEBHOOK_H_
