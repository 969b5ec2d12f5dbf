#include "cli/prompt/resources.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/explore/spelling.hpp"

namespace kr::prompt {
namespace {

// The objects of one part of a selection, and the values of expressions for each.
class Listing {
 public:
  struct Object {
    std::string id;    // Its member or its number.
    std::string name;  // With its namespace, unless that is the default or the one that was asked for.
    std::string own_name;
    std::string name_space;
    std::vector<std::string> values;
  };

  Listing(explore::Design& design, const Selection& selection, const Selection::Part& part)
      : design_(design),
        selection_(selection),
        part_(part),
        condition_(condition_for(design.fields(), selection, part)) {}

  [[nodiscard]] const syntax::Field* field(std::string_view path) const {
    return design_.fields().find(part_.kind.sort, path);
  }

  [[nodiscard]] std::vector<Object> objects(const std::vector<std::string>& values) const {
    constexpr int kOwnValues = 3;
    explore::Query query{fmt::format("{}: {}", kEach, part_.kind.type), condition_};
    query.values = {kEach, of_each("metadata.name"),
                    field("metadata.namespace") != nullptr ? of_each("metadata.namespace") : "\"\""};
    query.values.insert(query.values.end(), values.begin(), values.end());
    query.has_users_text = !selection_.field_terms.empty();
    std::vector<Object> found;
    for (const std::vector<std::string>& row : survey(design_, query).rows) {
      const bool is_plain = is_one_of(row[2], {"", "default", selection_.name_space}) || selection_.shows_namespaces;
      const std::string name = part_.kind.has_members() ? row[0] : is_plain ? row[1] : row[2] + '/' + row[1];
      found.push_back({row[0], name, row[1], row[2], {row.begin() + kOwnValues, row.end()}});
    }
    if (found.empty() && !part_.names.empty() && !selection_.is_everything) {
      refuse("unknown-name", fmt::format("{} \"{}\" not found", part_.kind.names[0], join(part_.names)), {},
             fmt::format("'get {}' lists those that exist at this step", part_.kind.names[0]));
    }
    return found;
  }

  // Each key that a field such as the labels has, and its value, by the object's id.
  [[nodiscard]] std::map<std::string, std::map<std::string, std::string>> entries(const std::string& path) const {
    std::map<std::string, std::map<std::string, std::string>> found;
    const syntax::Field* keys = field("prompt.keys." + path);
    if (keys == nullptr) return found;
    const std::string key = of_each(keys->path) + "[place]";
    const explore::Query query{fmt::format("{}: {}, place: {}", kEach, part_.kind.type,
                                           explore::spell(*keys->declaration().step.parameters.back().type)),
                               fmt::format("{} && {} != none", condition_, key),
                               {kEach, key, fmt::format("{}[{}]", of_each(path), key)}};
    for (const std::vector<std::string>& row : survey(design_, query).rows) found[row[0]][row[1]] = row[2];
    return found;
  }

  static std::string of_each(const std::string& path) { return fmt::format("{}.{}", kEach, path); }

 private:
  explore::Design& design_;
  const Selection& selection_;
  const Selection::Part& part_;
  std::string condition_;
};

// The sentences "HEADING: text {value}" of some fields.
struct Columns {
  std::vector<const syntax::Sentence*> sentences;
  std::vector<std::string> values;

  void add(const syntax::Field* field) {
    for (const syntax::Sentence* sentence : explore::sentences_of(field)) {
      sentences.push_back(sentence);
      const std::string& object = field->declaration().step.parameters[0].name.text;
      for (const syntax::Phrase& phrase : *sentence) {
        if (phrase.value) values.push_back(explore::spell(*phrase.value, {{object, kEach}}));
      }
    }
  }

  void add_headings(std::vector<std::string>& row) const {
    for (const syntax::Sentence* sentence : sentences)
      row.push_back(sentence->front().text.substr(0, sentence->front().text.find(':')));
  }

  void add_cells(std::vector<std::string>& row, const std::vector<std::string>& found) const {
    auto value = found.begin();
    for (const syntax::Sentence* sentence : sentences) {
      std::string cell;
      for (const syntax::Phrase& phrase : *sentence) {
        cell += phrase.text;
        if (phrase.value) cell += *value == "none" ? "<none>" : *value;
        if (phrase.value) ++value;
      }
      row.push_back(cell.substr(cell.find(": ") + 2));
    }
  }
};

std::string in_one_cell(const std::map<std::string, std::string>& labels) {
  std::vector<std::string> pairs;
  pairs.reserve(labels.size());
  for (const auto& [key, value] : labels) pairs.push_back(fmt::format("{}={}", key, value));
  return pairs.empty() ? "<none>" : join(pairs, ",");
}

explore::Rows table_of(explore::Design& design, const Selection& selection, const Selection::Part& part) {
  using enum Selection::Output;
  const Listing listing(design, selection, part);
  Columns columns;
  if (selection.output != Name) columns.add(listing.field("prompt.get"));
  if (selection.output == Wide) columns.add(listing.field("prompt.wide"));
  const bool shows_namespaces =
      selection.shows_namespaces && selection.output != Name && listing.field("metadata.namespace") != nullptr;
  const bool shows_labels = selection.shows_labels && listing.field("metadata.labels") != nullptr;
  const std::string prefix = selection.parts.size() > 1 || selection.output == Name ? part.kind.names[1] + '/' : "";
  auto labels = listing.entries(shows_labels ? "metadata.labels" : "");
  explore::Rows rows{{"NAME"}};
  columns.add_headings(rows[0]);
  if (shows_labels) rows[0].emplace_back("LABELS");
  if (shows_namespaces) rows[0].insert(rows[0].begin(), "NAMESPACE");
  for (const Listing::Object& object : listing.objects(columns.values)) {
    std::vector<std::string>& row = rows.emplace_back();
    if (shows_namespaces) row.push_back(object.name_space);
    row.push_back(prefix + object.name);
    columns.add_cells(row, object.values);
    if (shows_labels) row.push_back(in_one_cell(labels[object.id]));
  }
  return rows;
}

void describe(explore::Design& design, const Selection& selection, const Selection::Part& part,
              std::vector<Description>& all) {
  const Listing listing(design, selection, part);
  const syntax::Fields& fields = design.fields();
  std::vector<const syntax::Field*> shown = fields.of(part.kind.sort);
  std::erase_if(shown, [](const syntax::Field* field) {
    return !field->is_for_users() || field->path == syntax::kExistsField || !field->function->home.in_library;
  });
  std::vector<std::string> values;
  values.reserve(shown.size());
  for (const syntax::Field* field : shown) values.push_back(field->takes_key() ? "0" : Listing::of_each(field->path));
  const std::vector<Listing::Object> objects = listing.objects(values);
  const size_t first = all.size();
  for (const Listing::Object& object : objects)
    all.push_back({part.kind.names[1] + '/' + object.name, part.kind.has_members() ? object.id : object.own_name, {}});
  for (size_t at = 0; at < shown.size() && !objects.empty(); ++at) {
    const syntax::Field& field = *shown[at];
    const auto as_typed = [is_text = fields.result_of(field).basic == "string"](const std::string& value) {
      return is_text ? explore::string_literal(value) : value;
    };
    auto entries = listing.entries(field.path);
    for (size_t object = 0; object < objects.size(); ++object) {
      explore::Rows& rows = all[first + object].fields;
      if (!field.takes_key()) rows.push_back({field.path, as_typed(objects[object].values[at])});
      for (const auto& [key, value] : entries[objects[object].id])
        rows.push_back({fmt::format("{}[{}]", field.path, explore::string_literal(key)), as_typed(value)});
    }
  }
}

}  // namespace

std::vector<explore::Rows> resource_tables(explore::Design& design, const Selection& selection) {
  std::vector<explore::Rows> tables;
  for (const Selection::Part& part : selection.parts) {
    explore::Rows rows = table_of(design, selection, part);
    if (rows.size() == 1) continue;
    if (!selection.shows_headings || selection.output == Selection::Output::Name) rows.erase(rows.begin());
    tables.push_back(std::move(rows));
  }
  return tables;
}

std::vector<Description> descriptions(explore::Design& design, const Selection& selection) {
  std::vector<Description> all;
  for (const Selection::Part& part : selection.parts) describe(design, selection, part, all);
  return all;
}

}  // namespace kr::prompt
