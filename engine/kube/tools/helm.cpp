#include "kube/tools/helm.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "base/files.hpp"
#include "kube/tools/program.hpp"
#include "kube/tools/template_lines.hpp"

namespace kr::kube {
namespace {

namespace fs = std::filesystem;

// Helm splits this option's value as a line of CSV.
std::string as_values_option(const std::string& file) {
  if (!Files().exists({file})) refuse("unreadable-file", fmt::format("there is no values file '{}'", file));
  return fmt::format("--values=\"{}\"", boost::replace_all_copy(as_local_path(file), "\"", "\"\""));
}

std::vector<std::string> arguments_for(const fs::path& chart, const ChartOptions& options) {
  std::vector<std::string> arguments{"template", "--kube-version=" + options.kubernetes,
                                     "--namespace=" + options.name_space};
  for (const std::string& file : options.values) arguments.push_back(as_values_option(file));
  arguments.insert(arguments.end(), {"--", options.release, as_local_path(chart.string())});
  return arguments;
}

// By line. Helm heads each document with its template's path, which starts with the chart's name and not its folder's.
std::map<int, fs::path> templates_named_in(const Lines& output, const fs::path& chart) {
  constexpr std::string_view kHeading = "# Source: ";
  std::map<int, fs::path> templates{{0, chart}};
  for (int line = 2; line <= std::ssize(output); ++line) {
    const std::string& text = output[line - 1];
    if (text.starts_with(kHeading) && output[line - 2] == "---")
      templates[line] = (chart / text.substr(text.find('/') + 1)).lexically_normal();
  }
  return templates;
}

}  // namespace

bool is_chart(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path.extension() == ".tgz" ? path : path / "Chart.yaml", ignored);
}

std::vector<Field> render_chart(const fs::path& chart, const ChartOptions& options) {
  if (!is_on_the_path("helm")) {
    refuse("missing-program", fmt::format("'{}' is a Helm chart, and helm is not on the PATH", chart.string()), {},
           fmt::format("install Helm, or give kuberace the output of: helm template {}", chart.string()));
  }
  const std::string text = output_of("helm", arguments_for(chart, options));
  const Lines output = lines_of(text);
  const std::map<int, fs::path> templates = templates_named_in(output, chart);
  const Files files;
  std::vector<Field> documents;
  for (const yaml::Value& rendered : yaml::parse({chart.string() + " (as rendered)", text})) {
    const Path source{std::prev(templates.upper_bound(rendered.node->line))->second};
    // A packaged chart's templates are not on the disk.
    const bool is_readable = files.exists(source) && !files.is_directory(source);
    documents.emplace_back(
        placed_in_template(*rendered.node, output, is_readable ? files.load(source) : SourceFile{source.name, {}}));
  }
  return documents;
}

}  // namespace kr::kube
