// What a request for /metrics asks for.
#ifndef VMPULSE_HTTP_NEGOTIATION_H_
#define VMPULSE_HTTP_NEGOTIATION_H_

#include <set>
#include <string>
#include <string_view>

#include "exposition/writer.h"

namespace vmpulse::http {

// Chooses OpenMetrics if the Accept header names it with at least the quality of the text format.
// Otherwise it chooses text, which every scraper reads.
ExpositionFormat ChooseFormat(std::string_view accept);

// Returns the Content-Type of a reply in that format, given the Accept header.
std::string ChooseContentType(ExpositionFormat format, std::string_view accept);

bool AcceptsGzip(std::string_view accept_encoding);

// Returns the values that a query string gives a parameter, except for empty ones.
std::set<std::string> ParameterValues(std::string_view query, std::string_view name);

}  // namespace vmpulse::http

#endif  // VMPULSE_HTTP_NEGOTIATION_H_
