// Types as they are written, where the compiler knows only what they come to: App and Budget may both be 0..1.
#pragma once

#include <deque>
#include <map>

#include "language/syntax/ast.hpp"

namespace kr::syntax {

struct Entity;
using Entities = std::map<std::string, Entity*>;

// Where a name is looked up from.
struct Viewpoint {
  bool in_library = false;
  const Entity* actor = nullptr;
};

struct Entity {
  const Declaration* declaration;
  Viewpoint home;
  Entities members{};

  [[nodiscard]] bool is(Declaration::Kind kind) const { return declaration->kind == kind; }
  [[nodiscard]] bool is_actor() const {
    return is(Declaration::Kind::Controller) || is(Declaration::Kind::Environment);
  }
  [[nodiscard]] const std::string& name() const { return declaration->name.text; }
};

// Nothing is known of one that is empty.
struct Sort {
  const Entity* named = nullptr;  // A type, or else an actor or a function that has yet to be looked into.
  std::string basic{};            // "bool", "string"
  bool is_optional = false;
  std::shared_ptr<const Sort> element{};  // Of an array, a set or a queue.
};

// It refers to the declarations, and refuses none of them: that is for the compiler.
class Sorts {
 public:
  explicit Sorts(const Program& program) { add(program); }
  void add(const File& file);

  // In the order of their declarations, outside actors.
  [[nodiscard]] const std::vector<const Entity*>& all() const { return top_level_; }
  [[nodiscard]] const Entity* find(const std::string& name, Viewpoint from) const;
  [[nodiscard]] Sort of(const Type& type, Viewpoint from) const;
  // The type itself, and then each that it is another name for.
  [[nodiscard]] std::vector<const Entity*> lineage(const Sort& sort) const;
  // Past all aliases.
  [[nodiscard]] Sort unfolded(Sort sort) const;

 private:
  void add(const Program& program);
  void add_members(Entity& actor, const Declaration& from, bool in_library);
  [[nodiscard]] const Entity* find(const Expr& path, Viewpoint from) const;

  std::deque<Entity> entities_;
  std::vector<const Entity*> top_level_;
  Entities library_;
  Entities user_;
};

// As in `a, b: T`, one with no type has that of the next.
const Type& type_of(const Binders& binders, size_t index);

}  // namespace kr::syntax
