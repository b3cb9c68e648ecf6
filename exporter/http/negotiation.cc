#include "http/negotiation.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <vector>

#include "common/text.h"
#include "http/server.h"

namespace vmpulse::http {
namespace {

constexpr std::string_view kOpenMetrics = "application/openmetrics-text";

// One item of a list such as "text/plain;version=0.0.4;q=0.5, */*;q=0.1".
struct Offer {
  std::string name;
  std::string version;
  std::string escaping;
  double quality = 1;
};

std::vector<Offer> ParseOffers(std::string_view header) {
  std::string lowered(header);
  for (char& c : lowered) c = ToLower(c);
  std::vector<Offer> offers;
  for (const std::string_view item : Split(lowered, ",")) {
    Offer& offer = offers.emplace_back(Offer{std::string(Trim(item.substr(0, item.find(';'))))});
    for (const std::string_view parameter : Split(item, ";")) {
      const auto words = Split(parameter, "= \t\"");
      if (words.size() != 2) continue;
      if (words[0] == "q") offer.quality = ParseNumber<double>(words[1]).value_or(0);
      if (words[0] == "version") offer.version = words[1];
      if (words[0] == "escaping") offer.escaping = words[1];
    }
  }
  return offers;
}

// Returns the quality of the first of the names that is offered. Give the most specific name first.
double Quality(const std::vector<Offer>& offers, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    std::optional<double> best;
    for (const Offer& offer : offers) {
      if (offer.name == name) best = std::max(best.value_or(0), offer.quality);
    }
    if (best) return *best;
  }
  return 0;
}

}  // namespace

ExpositionFormat ChooseFormat(std::string_view accept) {
  std::vector<Offer> offers = ParseOffers(accept);
  std::erase_if(offers, [&](const Offer& offer) {
    return offer.name == kOpenMetrics && !offer.version.empty() && offer.version != "1.0.0" &&
           offer.version != "0.0.1";
  });
  const double quality = Quality(offers, {kOpenMetrics});
  return quality > 0 && quality >= Quality(offers, {"text/plain", "text/*", "*/*"})
             ? ExpositionFormat::kOpenMetrics
             : ExpositionFormat::kText;
}

// From version 1.0.0 on, Prometheus wants a text format to say how its names are escaped. Ours have
// only the traditional characters, so they are the same in both of these schemes.
std::string ChooseContentType(ExpositionFormat format, std::string_view accept) {
  std::string type(ContentType(format));
  if (format == ExpositionFormat::kText) return type;
  const bool allows_utf8 = std::ranges::any_of(ParseOffers(accept), [](const Offer& offer) {
    return offer.name == kOpenMetrics && offer.escaping == "allow-utf-8";
  });
  return type + (allows_utf8 ? "; escaping=allow-utf-8" : "; escaping=underscores");
}

bool AcceptsGzip(std::string_view accept_encoding) {
  return Quality(ParseOffers(accept_encoding), {"gzip", "x-gzip", "*"}) > 0;
}

std::set<std::string> ParameterValues(std::string_view query, std::string_view name) {
  std::set<std::string> values;
  for (const std::string_view parameter : Split(query, "&")) {
    const size_t equals = parameter.find('=');
    if (equals < parameter.size() - 1 && UrlDecode(parameter.substr(0, equals)) == name) {
      values.insert(UrlDecode(parameter.substr(equals + 1)));
    }
  }
  return values;
}

}  // namespace vmpulse::http
