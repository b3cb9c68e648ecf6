// What a request for /metrics asks for.
#ifndef VMPULSE_HTTP_NEGOTIATION_H_
#define VMPULSE_HTTP_NEGOTIATION_H_

#include <set>
#include <string>
#include <string_view>

#include "exposition/writer.h"

namespace vmpulse::http {

// OpenMetrics if the Accept header names it and likes it no less than text. Otherwise text, which
// every scraper reads.
Format ChooseFormat(std::string_view accept);

bool AcceptsGzip(std::string_view accept_encoding);

// The values of the name[] parameters.
std::set<std::string> RequestedNames(std::string_view query);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_NEGOTIATION_H_
