#include "cli/render.hpp"

#include <iostream>

#include "base/output.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "report/render/render.hpp"

namespace kr::cli {

Exit run_render(const Arguments& arguments) {
  static const std::map<std::string, std::string (*)(const drawing::Request&)> formats{
      {"text", drawing::to_text}, {"markdown", drawing::to_markdown}, {"mermaid", drawing::to_mermaid},
      {"svg", drawing::to_svg},   {"html", drawing::to_html},         {"itf", drawing::to_itf}};
  drawing::Request request{.titles = arguments.titles, .hidden = arguments.hidden};
  for (const std::string& path : arguments.request.targets) {
    request.traces.push_back(read_trace(path));
    if (std::error_code ignored; arguments.output && std::filesystem::equivalent(path, *arguments.output, ignored))
      refuse("usage", "--output would write over the trace '" + path + "'");
  }
  const std::string document = formats.at(arguments.format)(request);
  if (arguments.output) {
    write_atomically(*arguments.output, document);
  } else {
    std::cout << coloured(document, arguments.colour);
  }
  return Exit::Holds;
}

}  // namespace kr::cli
