// HTTP over civetweb. It knows no routes.
#ifndef VMPULSE_HTTP_SERVER_H_
#define VMPULSE_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <semaphore>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/listen_address.h"

struct mg_connection;
struct mg_context;
struct ssl_ctx_st;

namespace vmpulse::http {

inline constexpr std::string_view kPlainText = "text/plain; charset=utf-8";

// One request, to be answered once.
class Exchange {
 public:
  explicit Exchange(mg_connection* connection) : connection_(connection) {}

  [[nodiscard]] std::string_view method() const;
  [[nodiscard]] std::string_view path() const;
  [[nodiscard]] std::string_view query() const;
  [[nodiscard]] std::string peer() const;  // the client's address, without the port
  [[nodiscard]] bool IsRead() const { return method() == "GET" || method() == "HEAD"; }

  // The values of all the headers of that name, joined by commas.
  [[nodiscard]] std::string Header(const char* name) const;

  struct Field {
    const char* name;
    std::string_view value;
  };

  // They go into the reply, in place of any of the same name.
  void ImposeHeaders(std::map<std::string, std::string> headers) { imposed_ = std::move(headers); }

  void CloseAfterwards() const;

  // From any thread: makes Respond return, and has the kernel drop what it has not yet sent.
  void CutOff() const;

  // Leaves out the body for HEAD.
  void Respond(int status, std::string_view content_type, std::string_view body,
               std::vector<Field> fields = {}) const;

 private:
  mg_connection* connection_;
  std::map<std::string, std::string> imposed_;
};

// Serves from construction to destruction, calling the handler on many threads at once.
class Server {
 public:
  using Handler = std::function<void(Exchange&)>;

  // A connection holds a thread even while it is idle, hence many threads and a short patience.
  static constexpr int kWorkers = 64;

  // Speaks TLS on every address if given a context, which must outlive it. Throws
  // std::runtime_error if an address cannot be listened on.
  Server(const std::vector<ListenAddress>& addresses, ssl_ctx_st* tls, Handler handler,
         int workers = kWorkers);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // As given, with the ports that were chosen for port 0.
  [[nodiscard]] const std::vector<ListenAddress>& addresses() const { return addresses_; }

 private:
  static int OnRequest(mg_connection* connection);
  static int OnTlsContext(void** context, void* server);
  static void* OnThread(const mg_context* context, int kind);
  static int OnMessage(const mg_connection* connection, const char* message);

  ssl_ctx_st* tls_;
  Handler handler_;
  std::vector<ListenAddress> addresses_;
  std::binary_semaphore listening_{0};
  mg_context* context_ = nullptr;
};

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_SERVER_H_
