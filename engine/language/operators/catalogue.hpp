// The kinds, names, finalizers and labels of a model, which are gathered as it is rewritten.
#pragma once

#include <deque>

#include "base/files.hpp"
#include "language/operators/setup.hpp"
#include "language/operators/templates.hpp"

namespace kr::operators {

// A field of a spec or a status that is no struct, or a label.
struct Leaf {
  std::string path;  // "spec.persistence.size"
  const syntax::Type* type;
};

struct Kind {
  syntax::Name name;
  bool is_built_in = false;
  bool is_declared = false;  // By the model, which may also add fields to a built-in one.
  syntax::Binders spec{};
  syntax::Binders status{};
  std::vector<syntax::ExprPtr> rules{};
  std::vector<syntax::ExprPtr> goals{};
  std::vector<Slot> slots{};

  [[nodiscard]] std::string api() const { return name.text + "_api"; }
  [[nodiscard]] const Slot* slot_named(const std::string& text) const;
};

// A name as the model writes it, as in "{store.name}-{i}". It becomes a function of the values in its holes.
struct Pattern {
  Kind* kind;
  Span span;
  std::vector<std::string> pieces;  // One more than the holes.
  std::vector<Kind*> holes;         // Whose name each takes, or null for a number.
  bool is_created = false;
};

enum class LabelType : std::uint8_t { Uid, Text, Number };

class Catalogue {
 public:
  Catalogue(const syntax::Program& program, const Setup& setup, const Files& files);

  // Refuses a kind that is neither declared nor built in.
  Kind& kind(const syntax::Name& name);
  Kind* declared(const std::string& name);
  void declare(syntax::OperatorDeclaration& resource, bool by_the_model);
  [[nodiscard]] std::vector<Leaf> leaves(const syntax::Binders& fields, const std::string& path) const;
  [[nodiscard]] const syntax::Declaration* user_type(const syntax::Type& type) const;

  // For code that goes into one of the templates' actors, whose members would hide the model's own names.
  void pin(syntax::Expr& expr) const;
  [[nodiscard]] syntax::TypePtr pinned(syntax::TypePtr type) const;

  // Returns the name of its function.
  std::string add_pattern(Pattern pattern);
  void add_label(const syntax::Name& key, LabelType type);
  // For one that is read. If nothing gives or writes it, it is misspelt.
  void add_label_if_given(const syntax::Name& key, LabelType type);
  // These give the code for a value of an enum.
  std::string enumerator(const std::string& type, const syntax::Name& value);
  std::string finalizer(const syntax::Name& name);
  std::string text(const syntax::Name& name);

  // Once all is rewritten.
  void find_names();
  // Each choice of values for the holes, with the name that it makes.
  [[nodiscard]] std::vector<std::pair<Row, std::string>> expansions(const Pattern& pattern) const;

  const Setup& setup;
  Quoter quoter;
  std::deque<Kind> kinds;
  std::vector<Pattern> patterns;
  std::set<std::string> finalizers;
  std::set<std::string> texts;
  std::map<std::string, std::pair<LabelType, Span>> labels;
  std::set<std::string> mentioned;
  std::set<std::string> primaries;

 private:
  // Returns the namespace of the objects that are reconciled, which is also that of what is made for them.
  std::string add_given_names();
  // Returns whether any is new.
  [[nodiscard]] bool add_names(const Pattern& pattern, const std::string& home) const;

  const Files& files_;
  std::map<std::string, syntax::Declaration> types_;
  std::set<std::string> own_names_;
};

Path built_in_kind(const std::string& name);

}  // namespace kr::operators
