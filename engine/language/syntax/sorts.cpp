#include "language/syntax/sorts.hpp"

namespace kr::syntax {

void Sorts::add(const Program& program) {
  if (program.base != nullptr) add(*program.base);
  for (const File& file : program.files) add(file);
}

void Sorts::add(const File& file) {
  using enum Declaration::Kind;
  for (const Declaration& declaration : file.declarations) {
    const auto kind = declaration.kind;
    if (kind == Import || kind == Extend || kind >= Invariant || declaration.replaces) continue;
    Entity& entity = entities_.emplace_back(Entity{&declaration, {file.in_library}});
    (file.in_library ? library_ : user_).emplace(entity.name(), &entity);
    top_level_.push_back(&entity);
    add_members(entity, declaration, file.in_library);
  }
  for (const Declaration& declaration : file.declarations) {
    if (declaration.kind != Extend) continue;
    const std::string& name = declaration.name.text;
    Entities& scope = !file.in_library && user_.contains(name) ? user_ : library_;
    if (scope.contains(name)) add_members(*scope.at(name), declaration, file.in_library);
  }
}

void Sorts::add_members(Entity& actor, const Declaration& from, bool in_library) {
  for (const Declaration& member : from.members) {
    if (member.kind == Declaration::Kind::Action || member.kind == Declaration::Kind::Process) continue;
    actor.members.emplace(member.name.text, &entities_.emplace_back(Entity{&member, {in_library, &actor}}));
  }
}

const Entity* Sorts::find(const std::string& name, Viewpoint from) const {
  for (const Entities* scope :
       {from.actor != nullptr ? &from.actor->members : nullptr, from.in_library ? nullptr : &user_, &library_}) {
    if (scope == nullptr) continue;
    if (const auto found = scope->find(name); found != scope->end()) return found->second;
  }
  return nullptr;
}

const Entity* Sorts::find(const Expr& path, Viewpoint from) const {
  if (path.kind == Expr::Kind::Name) return find(path.text, from);
  const Entity* actor = path.kind == Expr::Kind::Member ? find(*path.operands[0], from) : nullptr;
  return actor != nullptr && actor->members.contains(path.text) ? actor->members.at(path.text) : nullptr;
}

Sort Sorts::of(const Type& type, Viewpoint from) const {
  switch (type.kind) {
    case Type::Kind::Named: {
      const Entity* named = find(*type.first, from);
      return {.named = named, .basic = named == nullptr ? type.first->text : ""};
    }
    case Type::Kind::Range: return {.basic = "int"};
    case Type::Kind::Optional: {
      Sort sort = of(*type.element, from);
      sort.is_optional = true;
      return sort;
    }
    case Type::Kind::Set: return {.element = std::make_shared<Sort>(Sort{.basic = "bool"})};
    default: return {.element = std::make_shared<Sort>(of(*type.element, from))};
  }
}

std::vector<const Entity*> Sorts::lineage(const Sort& sort) const {
  std::vector<const Entity*> types;
  for (const Entity* type = sort.named; type != nullptr && types.size() < kDeepestNesting;) {
    types.push_back(type);
    type = type->is(Declaration::Kind::Alias) ? of(*type->declaration->type, type->home).named : nullptr;
  }
  return types;
}

Sort Sorts::unfolded(Sort sort) const {
  for (const Entity* type : lineage(sort)) {
    if (!type->is(Declaration::Kind::Alias)) break;
    const bool was_optional = sort.is_optional;
    sort = of(*type->declaration->type, type->home);
    sort.is_optional |= was_optional;
  }
  return sort;
}

const Type& type_of(const Binders& binders, size_t index) {
  while (!binders[index].type) ++index;
  return *binders[index].type;
}

}  // namespace kr::syntax
