// Saved traces, for people to read. The same figure always gives the same bytes. Each of these throws InputError for a
// figure that its format cannot hold.
#pragma once

#include "report/render/figure.hpp"

namespace kr::drawing {

std::string to_text(const Request& request);
std::string to_markdown(const Request& request);
std::string to_mermaid(const Request& request);
std::string to_svg(const Request& request);
std::string to_html(const Request& request);
std::string to_itf(const Request& request);

}  // namespace kr::drawing
