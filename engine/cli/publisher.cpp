#include "cli/publisher.hpp"

#include <fmt/core.h>

#include <set>

#include "base/output.hpp"
#include "cli/supervisor.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "report/digest.hpp"

namespace kr::cli {
namespace {

namespace fs = std::filesystem;

// Code scanning wants paths from the top of the repository, wherever in it the check was run.
fs::path repository_root() {
  std::error_code ignored;
  fs::path here = fs::current_path(ignored);
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return here;
}

template <class Report>
std::string in_format(const Report& report, const std::string& format, const Arguments& arguments) {
  if (format == "text") return to_text(report);
  if (format == "json") return to_json(report);
  report::Digest digest = digest_of(report);
  digest.command = std::ranges::find(all_commands(), arguments.command, &CommandEntry::command)->name;
  if (format == "junit") return to_junit(digest);
  if (format == "html") return to_html(digest);
  if (format == "markdown") return to_markdown(digest);
  const std::optional<std::string> library =
      arguments.new_side.library ? arguments.new_side.library : arguments.library;
  return to_sarif(digest, {KUBERACE_VERSION, repository_root(), library});
}

// Adds the report in each of its formats to what has been made ready.
template <class Report>
Delivery with_report(Delivery delivery, const Arguments& arguments, const Report& report, check::Verdict verdict,
                     const std::optional<std::string>& rest_of_text = {}) {
  delivery.status = exit_for(verdict);
  for (const ReportFile& file : arguments.reports)
    delivery.files.push_back({file.path, in_format(report, file.format, arguments)});
  const bool begun = rest_of_text && arguments.format == "text";
  delivery.text += coloured(begun ? *rest_of_text : in_format(report, arguments.format, arguments), arguments.colour);
  return delivery;
}

}  // namespace

void require_outputs(const Arguments& arguments) {
  std::error_code ignored;
  const auto identity = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  std::set<fs::path> taken;
  for (const std::string& target : arguments.request.targets) {
    if (fs::is_regular_file(target, ignored)) taken.insert(identity(target));
  }
  if (const auto& baseline = arguments.baseline ? arguments.baseline : arguments.new_baseline)
    taken.insert(identity(*baseline));
  for (const ReportFile& file : arguments.reports) {
    if (file.path.empty() || file.path == "-") {
      refuse("usage", fmt::format("--report {}= needs a file", file.format), {},
             fmt::format("--format {} writes to standard output", file.format));
    }
    require_writable(file.path);
    if (!fs::is_other(file.path, ignored) && !taken.insert(identity(file.path)).second)
      refuse("usage", fmt::format("--report would write over '{}', which is a target or another report", file.path));
  }
  if (arguments.new_baseline) require_writable(*arguments.new_baseline);
  if (arguments.trace_dir) require_writable(fs::path(*arguments.trace_dir) / "trace.json");
}

Delivery publish(const Arguments& arguments, const report::CheckReport& report) {
  return with_report({.files = trace_files(arguments, report)}, arguments, report, report.verdict);
}

Delivery publish(const Arguments& arguments, const report::ProofReport& report) {
  return with_report({.files = trace_files(arguments, report.check)}, arguments, report, report.check.verdict);
}

Delivery publish_early(const Arguments& arguments, const std::string& text, std::vector<Delivery::File> traces) {
  return {.text = arguments.format == "text" ? coloured(text, arguments.colour) : "", .files = std::move(traces)};
}

Delivery publish(const Arguments& arguments, const report::TestReport& report, Delivery unsent) {
  return with_report(std::move(unsent), arguments, report, report.verdict(), summary(report));
}

Delivery publish(const Arguments& arguments, const report::DiffReport& report, Delivery unsent) {
  return with_report(std::move(unsent), arguments, report, report.verdict(), summary(report));
}

}  // namespace kr::cli
