#include "http/server.h"

#include <civetweb.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <span>
#include <stdexcept>
#include <utility>

#include "common/unique_fd.h"
#include "http/civetweb/connections.h"
#include "http/civetweb/libc_calls.h"

// These are in build.c.
extern "C" {
int civetweb_socket_of(const mg_connection* connection);
int civetweb_has_all_threads(const mg_context* context);
void civetweb_stop(mg_context* context);
}

namespace vmpulse::http {
namespace {

constexpr std::chrono::milliseconds kTimeout(1500);
constexpr std::chrono::seconds kLongestPause(10);

// While a thread starts a server, civetweb's first message on that thread goes here. If the start
// fails, that message says why.
thread_local std::string* start_error = nullptr;

std::string CivetwebPorts(const std::vector<ListenAddress>& addresses, bool tls) {
  std::vector<std::string> ports;
  for (const ListenAddress& address : addresses) {
    if (!address.host.empty()) {
      ports.push_back(address.ToString());
    } else {
      const UniqueFd ipv6(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
      ports.push_back(fmt::format("{}{}", ipv6 ? "+" : "", address.port));  // "+" is both families
    }
    if (tls) ports.back() += 's';
  }
  return fmt::format("{}", fmt::join(ports, ","));
}

// civetweb has one timeout for reading and writing, and does not say whether a write failed or
// timed out. So a write that took as long as the timeout is tried again. That lets a client pause
// for 10 s, which is the usual timeout of a scrape.
bool Send(mg_connection* connection, std::string_view body) {
  using Clock = std::chrono::steady_clock;
  constexpr size_t kLargestWrite = size_t{1} << 30;  // civetweb counts in int
  for (auto pauses_left = kLongestPause / kTimeout; !body.empty();) {
    const Clock::time_point start = Clock::now();
    const size_t size = std::min(body.size(), kLargestWrite);
    const auto sent = static_cast<size_t>(std::max(mg_write(connection, body.data(), size), 0));
    body.remove_prefix(sent);
    if (sent < size && (Clock::now() - start < kTimeout || pauses_left-- == 0)) return false;
  }
  return true;
}

// civetweb writes each header line separately. TCP_CORK makes the kernel gather them into packets.
void SetCorked(const mg_connection* connection, int is_corked) {
  setsockopt(civetweb_socket_of(connection), IPPROTO_TCP, TCP_CORK, &is_corked, sizeof is_corked);
}

StartError NoThreads(int count) {
  return {EAGAIN, fmt::format("cannot start the server's {} threads. Raise the limit on processes "
                              "or on memory.",
                              count)};
}

std::string_view OrEmpty(const char* text) { return text == nullptr ? "" : text; }

}  // namespace

std::string UrlEncode(const std::string& text) {
  std::string encoded(3 * text.size() + 2, '\0');
  encoded.resize(static_cast<size_t>(mg_url_encode(text.c_str(), encoded.data(), encoded.size())));
  return encoded;
}

std::string UrlDecode(std::string_view text) {
  std::string decoded(text.size() + 1, '\0');
  const int size = mg_url_decode(text.data(), static_cast<int>(text.size()), decoded.data(),
                                 static_cast<int>(decoded.size()), 1);
  decoded.resize(static_cast<size_t>(std::max(size, 0)));
  return decoded;
}

std::string_view Exchange::method() const {
  return OrEmpty(mg_get_request_info(connection_)->request_method);
}

std::string_view Exchange::path() const {
  return OrEmpty(mg_get_request_info(connection_)->local_uri);
}

std::string_view Exchange::query() const {
  return OrEmpty(mg_get_request_info(connection_)->query_string);
}

std::string Exchange::peer() const { return mg_get_request_info(connection_)->remote_addr; }

std::string Exchange::Header(const char* name) const {
  const mg_request_info& request = *mg_get_request_info(connection_);
  std::vector<std::string_view> values;
  for (const mg_header& header :
       std::span(request.http_headers, static_cast<size_t>(request.num_headers))) {
    if (strcasecmp(header.name, name) == 0) values.push_back(OrEmpty(header.value));
  }
  return fmt::format("{}", fmt::join(values, ","));
}

void Exchange::CloseAfterwards() const { mg_disable_connection_keep_alive(connection_); }

void Exchange::CutOff() const {
  const linger reset{.l_onoff = 1, .l_linger = 0};
  setsockopt(civetweb_socket_of(connection_), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  shutdown(civetweb_socket_of(connection_), SHUT_RDWR);
}

void Exchange::Respond(int status, std::string_view content_type, std::string_view body,
                       std::vector<Field> fields) const {
  const std::string length = std::to_string(body.size());
  fields.push_back({"Content-Type", content_type});
  fields.push_back({"Content-Length", length});
  fields.push_back({"X-Content-Type-Options", "nosniff"});
  std::erase_if(fields, [this](const Field& field) { return imposed_.contains(field.name); });
  for (const auto& [name, value] : imposed_) fields.push_back({name.c_str(), value});
  if (!HasRoomForKeepAlive()) CloseAfterwards();
  mg_response_header_start(connection_, status);
  for (const auto& [name, value] : fields) {
    mg_response_header_add(connection_, name, value.data(), static_cast<int>(value.size()));
  }
  SetCorked(connection_, 1);
  const bool sent =
      mg_response_header_send(connection_) == 0 && (method() == "HEAD" || Send(connection_, body));
  SetCorked(connection_, 0);
  if (!sent) CloseAfterwards();
}

Server::Server(ServerOptions server_options, Handler handler)
    : options_(std::move(server_options)), handler_(std::move(handler)) {
  const int all_threads = options_.workers + 1;  // one more listens
  const std::string ports = CivetwebPorts(options_.addresses, options_.tls != nullptr);
  const std::string timeout = std::to_string(kTimeout.count());
  const std::string threads = std::to_string(options_.workers);
  std::vector<const char*> options;
  const auto set = [&options](const char* name, const char* value) {
    options.insert(options.end(), {name, value});
  };
  set("listening_ports", ports.c_str());
  set("num_threads", threads.c_str());
  set("request_timeout_ms", timeout.c_str());
  set("keep_alive_timeout_ms", timeout.c_str());
  set("enable_keep_alive", "yes");
  set("listen_backlog", "1024");          // a client that finds it full tries again after 1 s
  set("tcp_nodelay", "1");                // or keep-alive costs 40 ms per request
  set("enable_auth_domain_check", "no");  // or a request with a whole URL gets no answer
  options.push_back(nullptr);
  mg_callbacks callbacks{};
  callbacks.begin_request = OnRequest;
  callbacks.external_ssl_ctx = OnTlsContext;
  callbacks.connection_close = OnClose;
  callbacks.log_message = OnMessage;

  std::string error;
  start_error = &error;
  listening_error = EADDRNOTAVAIL;  // it stays if a host name has no address
  ResetConnectionCount(options_.workers);
  mg_init_library(0);
  context_ = mg_start(&callbacks, this, options.data());
  start_error = nullptr;
  if (context_ == nullptr) {
    CloseListener();  // civetweb leaves it open if the error comes after it has begun to listen
    mg_exit_library();
    if (error.starts_with("Cannot create threads")) throw NoThreads(all_threads);
    // The addresses' form was checked before, so only their look-up can have failed.
    if (const size_t at = error.find("invalid port spec"); at != std::string::npos) {
      error = error.substr(0, at) + "the host name has no address";
    }
    throw StartError(listening_error != 0 ? listening_error : EAGAIN,
                     fmt::format("{}. Choose another --web.listen-address.", error));
  }
  // Inside a VM, the threads that did start would be the last that the VM could have.
  if (civetweb_has_all_threads(context_) == 0) {
    civetweb_stop(context_);
    mg_exit_library();
    throw NoThreads(all_threads);
  }

  std::vector<mg_server_port> bound(options_.addresses.size());
  mg_get_server_ports(context_, static_cast<int>(bound.size()), bound.data());
  for (size_t i = 0; i < bound.size(); ++i)
    options_.addresses[i].port = static_cast<uint16_t>(bound[i].port);
}

Server::~Server() {
  mg_stop(context_);
  mg_exit_library();
}

// An exception that reached civetweb would abort the process.
int Server::OnRequest(mg_connection* connection) {
  const auto& server = *static_cast<Server*>(mg_get_request_info(connection)->user_data);
  try {
    Exchange exchange(connection);
    server.handler_(exchange);
  } catch (const std::exception& error) {
    server.options_.log(LogLevel::kError, fmt::format("cannot answer a request: {}", error.what()));
    mg_send_http_error(connection, 500, "%s", "See the exporter's log.");
  }
  return 1;
}

// civetweb calls this as it starts and as it stops. Returning 1 tells it not to free the context.
int Server::OnTlsContext(void** context, void* server) {
  *context = static_cast<Server*>(server)->options_.tls;
  return 1;
}

void Server::OnClose(const mg_connection* /*connection*/) { CountClosedConnection(); }

int Server::OnMessage(const mg_connection* connection, const char* message) {
  if (start_error == nullptr) {
    const void* server = mg_get_user_data(mg_get_context(connection));
    static_cast<const Server*>(server)->options_.log(LogLevel::kDebug, message);
  } else if (start_error->empty()) {
    *start_error = message;
  }
  return 1;
}

}  // namespace vmpulse::http
