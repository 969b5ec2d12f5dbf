#include "cli/trace_files.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "check/saving.hpp"
#include "driver/source.hpp"

namespace kr::cli {
namespace {

namespace fs = std::filesystem;

// Names come from users' files, and must not lead out of the folder.
std::string as_file_name(std::string name) {
  constexpr size_t kLongestName = 100;
  name.resize(std::min(name.size(), kLongestName));
  for (size_t at = 0; at < name.size(); ++at) {
    const auto letter = static_cast<unsigned char>(name[at]);
    if (std::isalnum(letter) == 0 && letter != '-' && letter != '_' && (letter != '.' || at == 0)) name[at] = '_';
  }
  return name;
}

std::string stem_of(const check::PropertyResult& property, const trace::Timeline& timeline) {
  const bool names_object = property.timelines.size() > 1 && !timeline.objects.empty();
  return as_file_name(property.name) + (names_object ? '.' + as_file_name(timeline.objects[0].name) : "");
}

trace::Source seen_from(const fs::path& file, trace::Source source, const Arguments& arguments) {
  source.directory = fs::proximate(".", fs::absolute(file).parent_path()).string();
  source.library = arguments.library;
  return source;
}

}  // namespace

trace::Source source_of(const Arguments& arguments, const std::string& variant, const std::string& start,
                        const fs::path& file) {
  return seen_from(file, driver::source_of(arguments.request, variant, start), arguments);
}

trace::Saved saved_from(const report::CheckReport& report, const check::PropertyResult& property,
                        const trace::Timeline& timeline) {
  trace::Saved saved = check::saved_from(property, timeline);
  saved.scenario = report.scenario;
  saved.variant = report.variant;
  saved.description = report.description;
  saved.assumptions = report.result.assumptions;
  return saved;
}

std::vector<Delivery::File> trace_files(const Arguments& arguments, const report::CheckReport& report,
                                        const std::string& folder) {
  if (!arguments.trace_dir) return {};
  std::vector<Delivery::File> files;
  std::set<fs::path> taken;
  for (const check::PropertyResult& property : report.result.properties) {
    const fs::path home = fs::path(*arguments.trace_dir) / as_file_name(folder) / property.question;
    for (const trace::Timeline& timeline : property.timelines) {
      if (!property.question.empty() && !timeline.source) continue;  // A refused update is no run.
      std::string stem = stem_of(property, timeline);
      for (int copy = 2; !taken.insert(home / stem).second; ++copy)
        stem = fmt::format("{}.{}", stem_of(property, timeline), copy);
      const fs::path file = home / (stem + ".json");
      trace::Saved saved = saved_from(report, property, timeline);
      saved.source = timeline.source ? seen_from(file, *timeline.source, arguments)
                                     : source_of(arguments, report.variant, report.start, file);
      files.push_back({file, to_json(saved), true});
    }
  }
  return files;
}

trace::Saved read_trace(const std::string& path) { return trace::read_saved(Files().read({path})); }

}  // namespace kr::cli
