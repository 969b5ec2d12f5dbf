// Values in the model's own words.
#include <fmt/core.h>

#include "base/text.hpp"
#include "core/model.hpp"

namespace kr::core {
namespace {

using Kind = Type::Kind;

std::string format_elements(const Model& model, const Type& type, std::span<const Int> cells) {
  const size_t width = type.element->cells;
  std::vector<std::string> parts;
  if (type.is(Kind::Queue)) {
    for (Int i = 0; i < cells[0]; ++i)
      parts.push_back(format_value(model, *type.element, cells.subspan(1 + i * width)));
    return fmt::format("[{}]", join(parts));
  }
  const bool is_set = type.element->is(Kind::Bool);
  for (Int i = 0; i < type.index->count(); ++i) {
    const std::string key = format_value(model, *type.index, std::array{type.index->range.lo + i});
    if (!is_set) parts.push_back(key + ": " + format_value(model, *type.element, cells.subspan(i * width)));
    if (is_set && cells[i] != 0) parts.push_back(key);
  }
  return is_set ? fmt::format("{{{}}}", join(parts)) : fmt::format("[{}]", join(parts));
}

// A sentence may mention a value that the step itself never uses, such as `none` taken for a member.
std::string nth(const std::vector<std::string>& names, Int index) { return index < 0 ? "none" : names.at(index); }

}  // namespace

std::string format_value(const Model& model, const Type& type, std::span<const Int> cells) {
  switch (type.kind) {
    case Kind::Bool: return cells[0] != 0 ? "true" : "false";
    case Kind::Int: return std::to_string(cells[0]);
    case Kind::Duration: return format_duration(cells[0]);
    case Kind::Release: return format_release(cells[0]);
    case Kind::String: return nth(model.strings, cells[0]);
    case Kind::Enum: return nth(type.enumerators, cells[0]);
    case Kind::Symmetric: return nth(model.symmetric[type.symmetric].members, cells[0]);
    case Kind::Origin: {
      const Origin& origin = model.origins.at(cells[0]);
      return origin.file.empty() ? "made up" : fmt::format("{}:{}", origin.file, origin.line);
    }
    case Kind::None: return "none";
    case Kind::Optional:
      if (cells[0] == (type.finite_scalar ? type.range.lo : 0)) return "none";
      return format_value(model, *type.element, cells.subspan(type.finite_scalar ? 0 : 1));
    case Kind::Struct: {
      std::vector<std::string> parts;
      for (const Type::Field& field : type.fields) {
        parts.push_back(field.name + ": " + format_value(model, *field.type, cells.subspan(field.offset)));
      }
      return fmt::format("{}{{{}}}", type.name, join(parts));
    }
    default: return format_elements(model, type, cells);
  }
}

std::string format_slot(const Model& model, int slot, Int value) {
  return format_value(model, *model.slots[slot].type, std::array{value});
}

std::string format_sentence(const Model& model, const Sentence& sentence, const Evaluator& value_of) {
  std::string text;
  for (const Phrase& phrase : sentence) {
    text += phrase.text;
    if (phrase.type == nullptr) continue;
    std::vector<Int> cells(phrase.cells.size());
    std::ranges::transform(phrase.cells, cells.begin(), std::cref(value_of));
    text += value_of(phrase.fails) != 0 ? "?" : format_value(model, *phrase.type, cells);
  }
  return text;
}

}  // namespace kr::core
