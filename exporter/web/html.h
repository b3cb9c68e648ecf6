// What the pages have in common. All their links are relative, for a proxy that adds a prefix.
#ifndef VMPULSE_WEB_HTML_H_
#define VMPULSE_WEB_HTML_H_

#include <string>
#include <string_view>

#include "model/vm.h"

namespace vmpulse::web {

inline constexpr std::string_view kHtml = "text/html; charset=utf-8";

// The pages load nothing from elsewhere, and run no script but the exporter's own.
inline constexpr std::string_view kContentPolicy =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
    "img-src data:";

// Makes any bytes safe as text, also in a quoted attribute.
std::string Escape(std::string_view bytes);

// Returns a link to the VM's page, with its name as the text.
std::string LinkTo(const Vm& vm);

// The arguments are HTML.
std::string Document(std::string_view title, std::string_view body);

}  // namespace vmpulse::web

#endif  // VMPULSE_WEB_HTML_H_
