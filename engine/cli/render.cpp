#include "cli/render.hpp"

#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "report/render/render.hpp"

namespace kr::cli {

Exit run_render(const Arguments& arguments, Supervisor& supervisor) {
  supervisor.if_cut_short(say_why_it_stopped);
  static const std::map<std::string, std::string (*)(const drawing::Request&)> formats{
      {"text", drawing::to_text}, {"markdown", drawing::to_markdown}, {"mermaid", drawing::to_mermaid},
      {"svg", drawing::to_svg},   {"html", drawing::to_html},         {"itf", drawing::to_itf}};
  drawing::Request request{.titles = arguments.titles, .hidden = arguments.hidden, .brief = arguments.brief};
  for (const std::string& path : arguments.request.targets) {
    request.traces.push_back(read_trace(path));
    if (std::error_code ignored; arguments.output && std::filesystem::equivalent(path, *arguments.output, ignored))
      refuse("usage", "--output would write over the trace '" + path + "'");
  }
  const std::string document = formats.at(arguments.format)(request);
  if (arguments.output)
    return supervisor.outlet.close({.status = Exit::Holds, .files = {{*arguments.output, document}}});
  return supervisor.outlet.close({Exit::Holds, coloured(document, arguments.colour)});
}

}  // namespace kr::cli
