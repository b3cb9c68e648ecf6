// A client for the query API of a real Prometheus.
#ifndef VMPULSE_TESTS_SUPPORT_PROMQL_H_
#define VMPULSE_TESTS_SUPPORT_PROMQL_H_

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "support/exporter.h"

namespace vmpulse::test {

// Returns the series that the Prometheus at this address gives for an instant query, and none while
// it is still starting. Throws if the query is not valid PromQL.
inline nlohmann::json Query(const std::string& address, const std::string& query) {
  std::string url = "http://" + address + "/api/v1/query?query=";
  for (const char c : query) url += fmt::format("%{:02x}", static_cast<unsigned char>(c));
  const Reply reply = HttpClient().Request(url);
  if (reply.status == 400) throw std::runtime_error(query + " gave " + reply.body);
  if (reply.status != 200) return nlohmann::json::array();
  return nlohmann::json::parse(reply.body)["data"]["result"];
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_SUPPORT_PROMQL_H_
