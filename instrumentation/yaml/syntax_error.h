// Wording a syntax error so that the user can find its cause.
#ifndef VMPULSE_YAML_SYNTAX_ERROR_H_
#define VMPULSE_YAML_SYNTAX_ERROR_H_

#include <string>
#include <string_view>

#include "yaml/document.h"

namespace vmpulse::yaml {

// `message` is what yaml-cpp said when it stopped at that line of the text. It does not name an
// invisible character, and a secret line cannot be shown, so the likely cause is added to it.
std::string DescribeSyntaxError(const std::string& message, std::string_view text, int line_number,
                                Secrecy secrecy);

}  // namespace vmpulse::yaml

#endif  // VMPULSE_YAML_SYNTAX_ERROR_H_
