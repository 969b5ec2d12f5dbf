// What names stand for at one place in a buffer. Types are followed as they are written, and never computed, so this
// needs no cluster and works on a model that does not compile.
#pragma once

#include <deque>

#include "editor/index.hpp"
#include "editor/surroundings.hpp"

namespace kr::editor {

// From where names are looked up.
struct Viewpoint {
  compile::Symbol* actor = nullptr;
  bool in_library = false;
  size_t locals = 0;  // How many of the buffer's are in scope.
};

struct Entity {
  enum class Kind {
    Unknown,
    Symbol,
    Local,
    Field,
    EnumValue,
    Step,
    Method,
    Value,     // Of a declared type.
    Path,      // The start of a declared field's path, as `status` is of `status.phase`.
    Resource,  // A kind of an operator's objects,
    Object,    // one of them,
    List,      // or several.
  };
  Kind kind = Kind::Unknown;
  syntax::Name name{};
  compile::Symbol* symbol = nullptr;  // Itself, what it is a part of, or the type of a Value.
  std::string summary{};              // Where its line would not say it well.
  const syntax::Type* type = nullptr;
  const syntax::Expr* value = nullptr;
  Viewpoint viewpoint{};  // Of the type and the value.
  std::string of{};       // The resource.
  // Of a declared field, under each name of its type: "Deployment.status", "App.status". Longer ones may follow.
  std::vector<std::string> paths{};
};
using Entities = std::vector<Entity>;

class Names {
 public:
  // At the place that has this many tokens before it.
  Names(const Index& index, const View& view, const Text& text, size_t tokens);

  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  // What could be written as this token, innermost first: members after a dot, and otherwise what is in scope.
  Entities candidates_for(size_t token);
  // Several, if it is a value of several enums and nothing nearby says which.
  Entities meanings_of(size_t token);

 private:
  void add_local(const Local& local);
  [[nodiscard]] Entities in_scope(const Viewpoint& viewpoint) const;
  [[nodiscard]] Entities declared_at(const Token& token) const;
  [[nodiscard]] Entities steps_nearby() const;
  Entities fields_of_literal(size_t token);
  Entities members_of(const Entity& owner);
  Entity path_ending_at(size_t last);
  Entity compared_with(size_t token);
  Entity meaning(const syntax::Expr& expr, const Viewpoint& viewpoint);
  Entity result_of(const syntax::Expr& call, const Viewpoint& viewpoint);
  Entity part_of(const Entity& whole);
  void add_declared_fields(const std::vector<std::string>& paths, Entities& members) const;
  [[nodiscard]] Entities members_of_object(const Entity& object) const;
  Entity unfolded(Entity entity, std::vector<std::string>* paths = nullptr);

  const Index& index_;
  const View& view_;
  const Text& text_;
  std::shared_ptr<const SourceFile> file_;
  Surroundings surroundings_;
  Viewpoint here_;
  Entities locals_;
  std::deque<syntax::File> fragments_;  // What the locals' types and values point into.
  int steps_left_ = 500;                // A half-typed model may define a name by itself.
};

}  // namespace kr::editor
