// Who declares what, once `extend` and `replace` have been applied.
#pragma once

#include <boost/container/static_vector.hpp>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "language/compile/value.hpp"
#include "language/syntax/ast.hpp"

namespace kr::compile {

using Declared = syntax::Declaration::Kind;

struct Symbol;
using Scope = std::map<std::string, Symbol*>;
using Scopes = boost::container::static_vector<const Scope*, 3>;

struct Symbol {
  enum class Progress { Untouched, Resolving, Resolved };

  const syntax::Declaration* declaration;
  bool in_library;
  Symbol* actor = nullptr;
  bool is_known_to_library = in_library || declaration->is_made;  // It stays so once a user has replaced it.

  // Of an actor. Actions and processes have names of their own, so `action taint` can call `func taint`.
  Scope members{};
  Scope behaviours{};
  std::vector<Symbol*> in_order{};

  // Filled in on first use, which is what lets declarations come in any order.
  Progress progress = Progress::Untouched;
  const Type* type = nullptr;
  Place place{};                       // A constant, a variable, a cache, or where a process is.
  std::vector<const Type*> indices{};  // Of an actor or a process.
  std::set<int> parameters{};          // Those that a constant is made from.
  // Of a process, for properties to read: each variable's slots, and its type before the compiler narrowed it.
  std::map<std::string, std::pair<Place, const Type*>> variables{};

  [[nodiscard]] Declared kind() const { return declaration->kind; }
  [[nodiscard]] const std::string& name() const { return declaration->name.text; }
  [[nodiscard]] const Span& span() const { return declaration->name.span; }
  [[nodiscard]] std::string full_name() const { return actor == nullptr ? name() : actor->name() + "." + name(); }
  [[nodiscard]] bool is_actor() const { return kind() == Declared::Controller || kind() == Declared::Environment; }
  [[nodiscard]] bool is_type() const { return kind() >= Declared::Alias && kind() <= Declared::Symmetric; }
  [[nodiscard]] bool is_property() const { return kind() >= Declared::Invariant; }
};

class Symbols {
 public:
  explicit Symbols(const syntax::Program& program);

  // Everything that is in force, each actor before its members.
  [[nodiscard]] const std::vector<Symbol*>& all() const { return all_; }
  [[nodiscard]] const Symbol* restarts() const { return restarts_; }  // The `restarts when`, if there is one.
  // Innermost first. The library never sees a user's top-level names.
  [[nodiscard]] Scopes scopes_of(const Symbol& user) const;
  [[nodiscard]] Symbol* find(const std::string& name, const Symbol& user) const;

 private:
  void declare(const syntax::Declaration& declaration, bool in_library);
  void amend(const syntax::Declaration& declaration, bool in_library);
  void replace(const Scope& candidates, const std::string& what, const syntax::Declaration& by, bool in_library);
  void add_members(Symbol& actor, const syntax::Declaration& from, bool in_library);

  std::deque<Symbol> symbols_;
  std::vector<Symbol*> all_;
  Scope library_;
  Scope user_;
  Scope properties_;
  const Symbol* restarts_ = nullptr;
  std::map<const Symbol*, Span> replaced_;
};

std::vector<std::string> names_in(const Scope& scope);
[[noreturn]] void refuse_duplicate(const syntax::Name& name, const Span& first);

}  // namespace kr::compile
