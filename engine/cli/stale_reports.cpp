#include "cli/stale_reports.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/output.hpp"

namespace kr::cli {
namespace {

// Of "--option VALUE" or "--option=VALUE". It moves `at` on to the last word of them.
std::optional<std::string> value_of(const std::string& option, const std::vector<std::string>& words, size_t& at) {
  if (words[at] == option && at + 1 < words.size()) return words[++at];
  return words[at].starts_with(option + '=') ? std::optional(words[at].substr(option.size() + 1)) : std::nullopt;
}

std::string opening_of(const std::filesystem::path& file) {
  std::string opening(1 << 16, ' ');
  std::ifstream(file, std::ios::binary).read(opening.data(), std::ssize(opening));
  return opening;
}

bool may_be_input(const std::filesystem::path& file, const std::vector<std::string>& other_words) {
  const std::string opening = opening_of(file);
  if (opening.starts_with("{\n  \"format_version\"") || opening.starts_with("{\n  \"$schema\"")) return false;
  const std::string extension = boost::to_lower_copy(file.extension().string());
  return extension == ".kr" || extension == ".yaml" || extension == ".yml" ||
         opening.find("\"apiVersion\"") != std::string::npos ||
         std::ranges::any_of(other_words, [&](const std::string& word) {
           std::error_code ignored;
           return std::filesystem::equivalent(word, file, ignored);
         });
}

}  // namespace

void discard_stale_reports(const std::vector<std::string>& words) {
  std::vector<std::string> files;
  std::vector<std::string> other_words;
  for (size_t at = 0; at < words.size(); ++at) {
    if (const std::optional<std::string> report = value_of("--report", words, at)) {
      if (const size_t equals = report->find('='); equals != std::string::npos)
        files.push_back(report->substr(equals + 1));
    } else if (const std::optional<std::string> certificate = value_of("--certificate", words, at)) {
      files.push_back(*certificate);
    } else {
      other_words.push_back(words[at]);
    }
  }
  for (const std::string& file : files) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored) && !may_be_input(file, other_words)) discard_output(file);
  }
}

}  // namespace kr::cli
