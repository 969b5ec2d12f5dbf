#include "plain/classes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

namespace plain {
namespace {

// For each symmetric type, by name, what each member becomes.
using Renaming = std::map<std::string, Cells>;

std::vector<Renaming> all_renamings(const Model& model) {
  std::vector<Renaming> renamings(1);
  for (const Type& type : model.types) {
    if (type->kind != Kind::Symmetric) continue;
    std::vector<Renaming> wider;
    Cells order = values_of(type);
    do {
      for (const Renaming& renaming : renamings) wider.emplace_back(renaming)[type->name] = order;
    } while (std::next_permutation(order.begin(), order.end()));
    renamings = std::move(wider);
  }
  return renamings;
}

Number renamed(const Renaming& renaming, const Type& type, Number value) {
  if (value == kNone) return kNone;
  if (type->kind == Kind::Optional) return renamed(renaming, type->element, value);
  return type->kind == Kind::Symmetric ? renaming.at(type->name).at(value) : value;
}

void rename(const Renaming& renaming, const Type& type, const Number* from, Number* to) {
  if (type->kind == Kind::Struct) {
    for (const Type& part : type->fields) {
      rename(renaming, part, from, to);
      from += part->cells;
      to += part->cells;
    }
  } else if (type->kind == Kind::Array) {
    const Type& index = type->index;
    const auto stride = static_cast<Number>(type->element->cells);
    for (Number value = index->low; value <= index->high; ++value) {
      const Number image = renamed(renaming, index, value);
      rename(renaming, type->element, from + (value - index->low) * stride, to + (image - index->low) * stride);
    }
  } else {
    *to = renamed(renaming, type, *from);
  }
}

}  // namespace

Classes count_classes(const Model& model, const Graph& graph) {
  const std::vector<Renaming> renamings = all_renamings(model);
  const Type whole = structure("", {}, graph.layout);
  std::set<Cells> covered;
  Classes classes;
  for (const Node& node : graph.nodes) {
    if (covered.contains(node.cells)) continue;
    ++classes.states;
    classes.transitions += node.steps.size();
    for (const Renaming& renaming : renamings) {
      Cells image(node.cells.size());
      rename(renaming, whole, node.cells.data(), image.data());
      covered.insert(std::move(image));
    }
  }
  // A model that treats some member specially has images that it cannot reach.
  if (covered.size() != graph.nodes.size()) throw std::logic_error("the model is not symmetric");
  return classes;
}

}  // namespace plain
