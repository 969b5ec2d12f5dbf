#include "language/syntax/fields.hpp"

#include <algorithm>

namespace kr::syntax {

std::optional<std::string> field_path(const std::string& function) {
  const size_t dot = function.find('.');
  return dot == std::string::npos ? std::nullopt : std::optional(function.substr(dot + 1));
}

Fields::Fields(Sorts of) : sorts(std::move(of)) {
  for (const Entity* entity : sorts.all()) {
    const std::optional<std::string> path = field_path(entity->name());
    if (!path || !entity->is(Declaration::Kind::Func)) continue;
    const Entity* owner = sorts.of(type_of(entity->declaration->step.parameters, 0), entity->home).named;
    if (owner == nullptr) continue;
    // A user's field hides the library's.
    std::erase_if(all_, [&](const Field& earlier) { return earlier.owner == owner && earlier.path == *path; });
    all_.push_back({entity, owner, *path});
  }
}

std::vector<const Field*> Fields::of(const Sort& sort) const {
  const std::vector<const Entity*> types = sorts.lineage(sort);
  std::vector<const Field*> fields;
  for (const Field& field : all_) {
    if (std::ranges::count(types, field.owner) > 0 && find(sort, field.path) == &field) fields.push_back(&field);
  }
  return fields;
}

const Field* Fields::find(const Sort& sort, std::string_view path) const {
  for (const Entity* type : sorts.lineage(sort)) {
    const auto found =
        std::ranges::find_if(all_, [&](const Field& field) { return field.owner == type && field.path == path; });
    if (found != all_.end()) return &*found;
  }
  return nullptr;
}

Sort Fields::result_of(const Field& field) const {
  return field.declaration().type ? sorts.of(*field.declaration().type, field.function->home) : Sort{};
}

}  // namespace kr::syntax
