#include "kube/tools/template_lines.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <optional>

namespace kr::kube {
namespace {

// Lines of the template, counted from 1. The last is not among them.
struct Stretch {
  int first = 0;
  int last = 0;
};

// A template is not YAML, but it copies its own text as it stands. So a key that it spells out is in the same column as
// in the output, and among the lines that are indented under its parent.
class LineFinder {
 public:
  LineFinder(const Lines& rendered, const std::string& source, yaml::Store& store)
      : rendered_(rendered), source_(lines_of(source)), store_(store) {}

  yaml::Node place_document(const yaml::Node& document) {
    const Stretch within = document_of_kind(document.text_at("kind"));
    const std::optional<int> first =
        document.entries().empty() ? std::nullopt : find(document.entries().front().key, within);
    return place(document, first.value_or(within.first), within);
  }

 private:
  [[nodiscard]] const std::string& line(int number) const { return source_[number - 1]; }

  [[nodiscard]] Stretch document_of_kind(std::string_view kind) const {
    const Stretch all{1, static_cast<int>(source_.size()) + 1};
    const auto names_it = [&](const std::string& text) { return text.starts_with("kind:") && text.ends_with(kind); };
    const auto found = std::ranges::find_if(source_, names_it);
    if (found == source_.end()) return all;
    const int at = static_cast<int>(found - source_.begin()) + 1;
    Stretch document{at, at};
    while (document.first > all.first && !line(document.first - 1).starts_with("---")) --document.first;
    while (document.last < all.last && !line(document.last).starts_with("---")) ++document.last;
    return document;
  }

  // Of the branches of an `if`, it takes the one whose text agrees for longest.
  [[nodiscard]] std::optional<int> find(const yaml::Node& key, Stretch within) const {
    if (key.line < 1 || key.line > std::ssize(rendered_)) return {};
    const std::string& wanted = rendered_[key.line - 1];
    const size_t column = key.column - 1;
    std::optional<int> best;
    size_t longest = key.text().size();
    for (int number = within.first; number < within.last && column < wanted.size(); ++number) {
      const std::string& text = line(number);
      if (text.find_first_not_of("- ") != column) continue;
      const auto start = text.begin() + static_cast<std::ptrdiff_t>(column);
      const auto parting =
          std::mismatch(start, text.end(), wanted.begin() + static_cast<std::ptrdiff_t>(column), wanted.end()).first;
      if (static_cast<size_t>(parting - start) <= longest) continue;
      longest = parting - start;
      best = number;
    }
    return best;
  }

  // Up to the next line whose first key is in this column or before it, or whose dash is.
  [[nodiscard]] int end_of(int start, size_t column, std::string_view lead, Stretch within) const {
    int number = start + 1;
    for (; number < within.last; ++number) {
      const size_t at = line(number).find_first_not_of(lead);
      if (at < column && line(number)[at] != '{' && line(number)[at] != '#') break;
    }
    return number;
  }

  yaml::Node place(yaml::Node node, int at, Stretch within) {
    node.line = at;
    if (!node.is_collection()) return store_.with_text(node, node.text());
    node = node.type == yaml::Type::List ? store_.with_items(node, node.items())
                                         : store_.with_entries(node, node.entries());
    for (yaml::Node& item : node.items()) {
      const std::optional<int> found = item.entries().empty() ? std::nullopt : find(item.entries().front().key, within);
      const Stretch own = found ? Stretch{*found, end_of(*found, item.column - 1, " ", within)} : Stretch{};
      item = place(item, found.value_or(at), own);
    }
    for (yaml::Entry& entry : node.entries()) {
      const std::optional<int> found = find(entry.key, within);
      const Stretch own = found ? Stretch{*found + 1, end_of(*found, entry.key.column, "- ", within)} : Stretch{};
      entry = {place(entry.key, found.value_or(at), {}), place(entry.value, found.value_or(at), own)};
    }
    return node;
  }

  const Lines& rendered_;
  Lines source_;
  yaml::Store& store_;
};

}  // namespace

Lines lines_of(const std::string& text) {
  Lines lines;
  boost::split(lines, text, [](char letter) { return letter == '\n'; });
  for (std::string& line : lines) boost::trim_right(line);
  return lines;
}

yaml::Value placed_in_template(const yaml::Node& document, const Lines& rendered, const SourceFile& source) {
  const auto store = std::make_shared<yaml::Store>(source.name);
  return {store, store->keep(LineFinder(rendered, source.text, *store).place_document(document))};
}

}  // namespace kr::kube
