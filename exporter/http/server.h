// An HTTP server that knows no routes. The folder civetweb implements it, and holds every call of
// civetweb and every workaround for it.
#ifndef VMPULSE_HTTP_SERVER_H_
#define VMPULSE_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/listen_address.h"
#include "config/log_settings.h"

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

  // Adds headers to the reply. Each replaces a header of the same name that Respond would send.
  void ImposeHeaders(std::map<std::string, std::string> headers) { imposed_ = std::move(headers); }

  // Closes the connection once this request is over.
  void CloseAfterwards() const;

  // Makes Respond return, and has the kernel drop what it has not yet sent. Any thread may call it.
  void CutOff() const;

  // Sends the reply, without its body if the method is HEAD.
  void Respond(int status, std::string_view content_type, std::string_view body,
               std::vector<Field> fields = {}) const;

 private:
  mg_connection* connection_;
  std::map<std::string, std::string> imposed_;
};

struct ServerOptions {
  std::vector<ListenAddress> addresses;

  // If this is set, every address speaks TLS. It must outlive the server.
  ssl_ctx_st* tls = nullptr;

  // A connection holds a thread even while it is idle. So there are many threads, only half of
  // them are held by keep-alive, and an idle connection is closed soon.
  int workers = 64;

  std::function<void(LogLevel, std::string_view)> log = [](LogLevel, std::string_view) {};
};

class StartError : public std::runtime_error {
 public:
  StartError(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] int code() const { return code_; }  // an errno value

 private:
  int code_;
};

// Serves from construction to destruction, calling the handler on many threads at once. A process
// may have one at a time.
class Server {
 public:
  using Handler = std::function<void(Exchange&)>;

  // Throws StartError if it cannot listen on an address, or cannot start its threads.
  Server(ServerOptions server_options, Handler handler);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // The addresses that were given, with the port that the kernel chose in place of each port 0.
  [[nodiscard]] const std::vector<ListenAddress>& addresses() const { return options_.addresses; }

 private:
  static int OnRequest(mg_connection* connection);
  static int OnTlsContext(void** context, void* server);
  static void OnClose(const mg_connection* connection);
  static int OnMessage(const mg_connection* connection, const char* message);

  ServerOptions options_;
  Handler handler_;
  mg_context* context_ = nullptr;
};

// Closes the socket that was bound last, if it is still open. Call this in a forked child, which
// would otherwise hold the port after its parent has closed it.
void CloseListener();

// These encode and decode a name or a value of a query string.
std::string UrlEncode(const std::string& text);
std::string UrlDecode(std::string_view text);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_SERVER_H_
