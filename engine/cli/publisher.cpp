#include "cli/publisher.hpp"

#include <iostream>

#include "base/output.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"

namespace kr::cli {

void require_outputs(const Arguments& arguments) {
  for (const ReportFile& file : arguments.reports) require_writable(file.path);
  if (arguments.trace_dir) require_writable(std::filesystem::path(*arguments.trace_dir) / "trace.json");
}

void publish(const Arguments& arguments, const report::CheckReport& report) {
  const auto in_format = [&](const std::string& format) {
    if (format != "text" && format != "json") refuse("usage", "this build cannot write " + format);
    return format == "json" ? to_json(report) : to_text(report);
  };
  std::cout << coloured(in_format(arguments.format), arguments.colour) << std::flush;
  for (const ReportFile& file : arguments.reports) write_atomically(file.path, in_format(file.format));
  write_traces(arguments, report);
}

}  // namespace kr::cli
