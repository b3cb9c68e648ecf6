// Runs the real vmpulse program, and has an HTTP client for it.
#ifndef VMPULSE_TESTS_SUPPORT_EXPORTER_H_
#define VMPULSE_TESTS_SUPPORT_EXPORTER_H_

#include <curl/curl.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/child.h"
#include "support/samples.h"

namespace vmpulse::test {

struct Reply {
  int status = 0;  // 0 if there was no answer
  std::string headers;
  std::string body;  // as sent, compressed or not
  bool reused_connection = false;
};

// The authority that a client trusts, and how it identifies itself. Any field may be empty.
struct Credentials {
  std::string authority;    // a file
  std::string certificate;  // a file
  std::string key;          // a file
  std::string login;        // "user:password"
  std::string source;       // the loopback address to connect from
};

// Keeps its connection between requests, and uses no proxy.
class HttpClient {
 public:
  HttpClient() = default;
  explicit HttpClient(Credentials credentials) : credentials_(std::move(credentials)) {}

  Reply Request(const std::string& url, const std::vector<std::string>& headers = {},
                const std::string& method = "GET");

 private:
  Credentials credentials_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

// Returns a free address on loopback, for a server that does not say which port it got for port 0.
std::string FreeAddress();

Command Vmpulse(const Command& arguments);

// Flags that search only these two folders.
Command Searching(const std::string& segments, const std::string& perfdata);

// A running exporter on a free loopback port. The constructor returns once it is serving.
class Exporter : public Child {
 public:
  // `prefix` is a command that ends by executing the rest.
  explicit Exporter(const Command& flags, const Command& prefix = {});
  ~Exporter();

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string Url(const std::string& path) const {
    return scheme_ + "://" + address_ + path;
  }

  // Makes later requests with these credentials, on a new connection.
  void Use(const Credentials& credentials) { client_ = HttpClient(credentials); }

  Reply Get(const std::string& path, const std::vector<std::string>& headers = {});
  Samples Scrape();

  // Scrapes until exactly one series has the name and labels, and it has the value.
  bool EventuallyShows(const std::string& name, const Labels& labels, const std::string& value);

 private:
  bool has_prefix_;
  std::string scheme_;
  std::string address_;
  HttpClient client_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_EXPORTER_H_
