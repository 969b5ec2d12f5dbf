#include "cli/prompt/selection.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/program_options.hpp>

#include "base/text.hpp"
#include "runs/explore/spelling.hpp"

namespace kr::prompt {
namespace {

namespace options = boost::program_options;
using explore::string_literal;

std::vector<std::string> between_commas(const std::string& text) {
  std::vector<std::string> items;
  if (!text.empty()) boost::split(items, text, boost::is_any_of(","));
  return items;
}

const explore::Kind& kind_called(const std::vector<explore::Kind>& kinds, const std::string& name) {
  // It may have its group, as deployments.apps does.
  if (const explore::Kind* kind = find_kind(kinds, name.substr(0, name.find('.')))) return *kind;
  std::vector<std::string> plurals;
  plurals.reserve(kinds.size());
  for (const explore::Kind& kind : kinds) plurals.push_back(kind.names[0]);
  refuse("unknown-name", fmt::format("there is no kind '{}' to get", name), {},
         name.starts_with("event") ? "'timeline' shows what has happened" : suggest_or_list(name, plurals, "kinds"));
}

void read_parts(const std::vector<explore::Kind>& kinds, const std::vector<std::string>& words, Selection& selection) {
  selection.is_everything = words.empty() || words[0] == "all";
  if (selection.is_everything || words[0].find('/') == std::string::npos) {
    const std::vector<std::string> names(words.begin() + (words.empty() ? 0 : 1), words.end());
    if (selection.is_everything) {
      for (const explore::Kind& kind : kinds) selection.parts.push_back({kind, names});
      return;
    }
    for (const std::string& name : between_commas(words[0]))
      selection.parts.push_back({kind_called(kinds, name), names});
    return;
  }
  for (const std::string& word : words) {
    const size_t slash = word.find('/');
    selection.parts.push_back({kind_called(kinds, word.substr(0, slash)), {word.substr(slash + 1)}});
  }
}

Selection::Output output_called(const std::string& name) {
  using enum Selection::Output;
  if (name.empty()) return Table;
  if (name == "wide") return Wide;
  if (name == "name") return Name;
  if (name == "yaml") return Whole;
  refuse("usage", fmt::format("there is no output format '{}' here", name), {},
         "the formats are wide, name and yaml; for one field, type it, as in web.status.readyReplicas");
}

struct Term {
  std::string key;
  std::string comparison;  // Empty if it has only a key.
  std::string value;
};

Term term_of(const std::string& text) {
  const size_t at = text.find('=');
  if (at == std::string::npos || at == 0) return {text, "", ""};
  const bool is_negative = text[at - 1] == '!';
  return {text.substr(0, is_negative ? at - 1 : at),
          is_negative ? "!=" : "==", boost::trim_left_copy_if(text.substr(at), boost::is_any_of("="))};
}

std::string label_test(const std::string& text) {
  if (text.find_first_of(" ()") != std::string::npos)
    refuse("usage", fmt::format("'{}' is no selector here", text), {}, "write KEY=VALUE, KEY!=VALUE, KEY or !KEY");
  const auto [key, comparison, value] = term_of(text);
  const bool lacks = key.starts_with('!');
  const std::string label = fmt::format("{}.metadata.labels[{}]", kEach, string_literal(key.substr(lacks ? 1 : 0)));
  if (comparison.empty()) return label + (lacks ? " == none" : " != none");
  return fmt::format("{} {} {}", label, comparison, string_literal(value));
}

// By its own name, with or without its namespace, or as timelines have it.
std::string name_test(const explore::Kind& kind, bool has_namespace, const std::string& name) {
  const size_t slash = has_namespace ? name.find('/') : std::string::npos;
  std::string test = fmt::format("{}.metadata.name == {}", kEach, string_literal(name.substr(slash + 1)));
  if (slash != std::string::npos)
    test += fmt::format(" && {}.metadata.namespace == {}", kEach, string_literal(name.substr(0, slash)));
  if (const syntax::ExprPtr& named = kind.sort.named->declaration->named)
    test += fmt::format(" || {} == {}", explore::spell(*named, {{kind.type, kEach}}), string_literal(name));
  return test;
}

}  // namespace

Selection read_selection(const syntax::Fields& fields, const std::string& text) {
  Selection selection;
  std::vector<std::string> words;
  std::string output;
  std::string labels;
  std::string terms;
  bool hides_headings = false;
  options::options_description known;
  known.add_options()("namespace,n", options::value(&selection.name_space))(
      "all-namespaces,A", options::bool_switch(&selection.shows_namespaces))("output,o", options::value(&output))(
      "selector,l", options::value(&labels))("field-selector", options::value(&terms))(
      "show-labels", options::bool_switch(&selection.shows_labels))(
      "no-headers", options::bool_switch(&hides_headings))("word", options::value(&words));
  try {
    options::variables_map given;
    store(options::command_line_parser(options::split_unix(text))
              .options(known)
              .positional(options::positional_options_description().add("word", -1))
              .run(),
          given);
    notify(given);
  } catch (const std::exception& error) {
    refuse("usage", error.what(), {}, "'help get' lists the options");
  }
  for (std::string* value : {&selection.name_space, &output, &labels})
    boost::trim_left_if(*value, boost::is_any_of("="));
  read_parts(explore::kinds_in(fields), words, selection);
  if (selection.shows_namespaces) selection.name_space.clear();
  selection.output = output_called(output);
  selection.label_terms = between_commas(labels);
  selection.field_terms = between_commas(terms);
  selection.shows_headings = !hides_headings;
  return selection;
}

std::string condition_for(const syntax::Fields& fields, const Selection& selection, const Selection::Part& part) {
  const auto has = [&](std::string_view path) { return fields.find(part.kind.sort, path) != nullptr; };
  std::vector<std::string> tests{fmt::format("{}.exists", kEach)};
  const bool has_namespace = has("metadata.namespace");
  if (!selection.name_space.empty() && has_namespace)
    tests.push_back(fmt::format("{}.metadata.namespace == {}", kEach, string_literal(selection.name_space)));
  std::vector<std::string> names;
  for (const std::string& name : part.names) names.push_back(name_test(part.kind, has_namespace, name));
  if (!names.empty()) tests.push_back('(' + join(names, " || ") + ')');
  if (!selection.label_terms.empty() && !has("metadata.labels")) {
    if (selection.is_everything) return "false";
    refuse("usage", fmt::format("the model keeps no labels of {}", part.kind.names[0]));
  }
  for (const std::string& term : selection.label_terms) tests.push_back(label_test(term));
  for (const std::string& term : selection.field_terms) {
    const auto [path, comparison, value] = term_of(term);
    if (!has(path) || comparison.empty()) {
      refuse("usage", fmt::format("'{}' does not compare a field of {}", term, part.kind.names[0]), {},
             fmt::format("'help {}' lists them", part.kind.names[1]));
    }
    const bool is_plain = fields.result_of(*fields.find(part.kind.sort, path)).basic != "string" &&
                          (is_one_of(value, {"true", "false"}) || (!value.empty() && all(value, boost::is_digit())));
    tests.push_back(fmt::format("{}.{} {} {}", kEach, path, comparison, is_plain ? value : string_literal(value)));
  }
  return join(tests, " && ");
}

}  // namespace kr::prompt
