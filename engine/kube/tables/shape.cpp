#include "kube/tables/shape.hpp"

#include <fmt/core.h>

#include <set>

namespace kr::kube {
namespace {

bool is_only_for_show(const std::string& field) {
  static const std::set<std::string> fields{"name",    "namespace",   "owner_name",   "origin",   "image",
                                            "labels",  "most_labels", "local_volume", "refusal",  "start_obstacle",
                                            "need",    "never_exits", "killer",       "resource", "obstacle",
                                            "backend", "object_name"};
  return fields.contains(field);
}

struct ShapeWriter {
  std::string text;

  void field(const std::string& name, const Data& data) {
    if (!is_only_for_show(name)) return std::visit(*this, data.value);
    // An entry with no name only fills a place.
    const auto* word = std::get_if<std::string>(&data.value);
    text += word != nullptr && word->empty() ? '-' : '+';
  }

  void operator()(std::monostate /*nothing*/) { text += '_'; }
  void operator()(bool truth) { text += truth ? 't' : 'f'; }
  void operator()(std::int64_t number) { text += fmt::format("{},", number); }
  void operator()(const std::string& word) { text += fmt::format("{}:{}", word.size(), word); }
  void operator()(const Origin& /*origin*/) {}
  void operator()(const Data::List& list) {
    text += '[';
    for (const Data& element : list) std::visit(*this, element.value);
    text += ']';
  }
  void operator()(const Data::Set& set) {
    text += '<';
    for (const bool truth : set) (*this)(truth);
    text += '>';
  }
  void operator()(const Data::Record& record) {
    text += '{';
    for (const Data::Field& each : record) field(each.name, each.data);
    text += '}';
  }
};

}  // namespace

std::string shape_of(const Inputs& inputs) {
  ShapeWriter writer;
  for (const auto& [name, data] : inputs) writer.field(name, data);
  return std::move(writer.text);
}

}  // namespace kr::kube
