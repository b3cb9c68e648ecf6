// A summary as JSON. docs/operators/top.md lists its keys.
#ifndef VMPULSE_SUMMARY_JSON_H_
#define VMPULSE_SUMMARY_JSON_H_

#include <span>
#include <string>

#include "summary/summary.h"

namespace vmpulse::summary {

// Returns a whole document, which is ASCII.
std::string JsonText(std::span<const Summary> summaries);

}  // namespace vmpulse::summary

#endif  // VMPULSE_SUMMARY_JSON_H_
