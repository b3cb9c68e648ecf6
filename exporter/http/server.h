// HTTP over civetweb. It knows no routes.
#ifndef VMPULSE_HTTP_SERVER_H_
#define VMPULSE_HTTP_SERVER_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "config/listen_address.h"

struct mg_connection;
struct mg_context;

namespace vmpulse::http {

// One request, to be answered once.
class Exchange {
 public:
  explicit Exchange(mg_connection* connection) : connection_(connection) {}

  [[nodiscard]] std::string_view method() const;
  [[nodiscard]] std::string_view path() const;
  [[nodiscard]] std::string_view query() const;

  // The values of all the headers of that name, joined by commas.
  [[nodiscard]] std::string Header(const char* name) const;

  struct Field {
    const char* name;
    std::string_view value;
  };

  // Leaves out the body for HEAD.
  void Respond(int status, std::string_view content_type, std::string_view body,
               std::vector<Field> fields = {}) const;

 private:
  mg_connection* connection_;
};

// Serves from construction to destruction, calling the handler on many threads at once.
class Server {
 public:
  using Handler = std::function<void(const Exchange&)>;

  // Throws std::runtime_error if an address cannot be listened on.
  Server(const std::vector<config::ListenAddress>& addresses, Handler handler);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // As given, with the ports that were chosen for port 0.
  [[nodiscard]] const std::vector<config::ListenAddress>& addresses() const { return addresses_; }

 private:
  static int OnRequest(mg_connection* connection);
  static int OnMessage(const mg_connection* connection, const char* message);

  Handler handler_;
  std::vector<config::ListenAddress> addresses_;
  mg_context* context_ = nullptr;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_SERVER_H_
