#include "support/exporter.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <re2/re2.h>

#include <csignal>
#include <stdexcept>

#include "support/paths.h"

namespace vmpulse::test {
namespace {

size_t Append(char* data, size_t /*one*/, size_t size, void* text) {
  static_cast<std::string*>(text)->append(data, size);
  return size;
}

}  // namespace

Reply HttpClient::Request(const std::string& url, const std::vector<std::string>& headers,
                          const std::string& method) {
  curl_slist* list = nullptr;
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  Reply reply;
  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, 30L);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Append);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &reply.headers);
  for (const auto& [option, text] : {std::pair(CURLOPT_CAINFO, credentials_.authority),
                                     {CURLOPT_SSLCERT, credentials_.certificate},
                                     {CURLOPT_SSLKEY, credentials_.key},
                                     {CURLOPT_USERPWD, credentials_.login},
                                     {CURLOPT_INTERFACE, credentials_.source}}) {
    if (!text.empty()) curl_easy_setopt(curl, option, text.c_str());
  }
  if (curl_easy_perform(curl) == CURLE_OK) {
    long number = 0;  // NOLINT(google-runtime-int): libcurl's type
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &number);
    reply.status = static_cast<int>(number);
    curl_easy_getinfo(curl, CURLINFO_NUM_CONNECTS, &number);
    reply.reused_connection = number == 0;
  }
  curl_slist_free_all(list);
  return reply;
}

std::string FreeAddress() {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  const UniqueFd fd(socket(AF_INET, SOCK_STREAM, 0));
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(fd.get(), generic, size) != 0 || getsockname(fd.get(), generic, &size) != 0) {
    throw std::runtime_error("there is no free port");
  }
  return fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
}

Command Vmpulse(const Command& arguments) { return Command{BuildPath("bin/vmpulse")} + arguments; }

Command Searching(const std::string& segments, const std::string& perfdata) {
  return {"--path.segments", segments, "--path.perfdata", perfdata, "--path.containers=false"};
}

Exporter::Exporter(const Command& flags, const Command& prefix)
    : Child(prefix + Vmpulse({"--web.listen-address", "127.0.0.1:0"}) + flags),
      has_prefix_(!prefix.empty()) {
  AwaitError("serving http");
  RE2::PartialMatch(Errors(), "serving (https?)://([^/]+)/metrics", &scheme_, &address_);
}

// Under a sanitizer it is asked to stop rather than killed, so that its shutdown is checked too,
// and LeakSanitizer gets to run. A prefix such as unshare would not pass the signal on.
Exporter::~Exporter() {
  if (!IsSanitized() || has_prefix_) return;
  client_ = {};
  Signal(SIGCONT);
  Signal(SIGTERM);
  Wait();
}

Reply Exporter::Get(const std::string& path, const std::vector<std::string>& headers) {
  return client_.Request(Url(path), headers);
}

Samples Exporter::Scrape() {
  const Reply reply = Get("/metrics");
  if (reply.status != 200) throw std::runtime_error("the scrape failed\n" + Errors());
  return Samples(reply.body);
}

bool Exporter::EventuallyShows(const std::string& name, const Labels& labels,
                               const std::string& value) {
  return Eventually([&] { return Scrape().Text(name, labels) == value; });
}

}  // namespace vmpulse::test
