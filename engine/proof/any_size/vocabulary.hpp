// The atoms that lemmas are made from. Each is written as .kr and then read like any other condition, so what is shown
// to the user is exactly what was proved.
#pragma once

#include "proof/any_size/clauses.hpp"
#include "proof/any_size/instance.hpp"

namespace kr::any_size {

class Vocabulary {
 public:
  // With `rich`, there are two variables of each sort instead of one, and atoms that quantify.
  Vocabulary(System& system, bool rich);

  [[nodiscard]] size_t size() const { return atoms_.size(); }
  [[nodiscard]] std::string text(const Clause& clause) const;
  // For every choice of members, in a state whose tables hold constants.
  std::set<Row> rows(const Structure& state, core::Pool& pool) const;
  std::vector<Row> sample(Instance& instance, Budget& budget) const;

 private:
  using Uses = std::set<size_t>;  // Variables.
  struct Variable {
    std::string name;
    std::string type_name;
    const Type* type;
    Term term;
  };
  // Something that has a value. It may be read only where `guard`, if there is one, is true.
  struct Path {
    std::string text;
    const Type* type;
    Uses uses{};
    std::string guard{};
  };
  struct Atom {
    std::string text;
    std::string negated;
    Uses uses;
    Term term;
  };

  void add_variables();
  [[nodiscard]] std::string fresh_name(const std::string& stem) const;
  [[nodiscard]] std::string spell(const Type* type, Int value) const;
  [[nodiscard]] std::vector<std::pair<std::string, Uses>> values_of(const Type* type) const;
  [[nodiscard]] std::vector<Path> indexed(const std::vector<Path>& paths, const Types& indices) const;
  void add_symbol(const Symbol& symbol);
  void add_function(const Symbol& function, const Path& name);
  void add_path(const Path& path);
  void add_scalar(const Path& path);
  void add_pair(const Path& a, const Path& b);
  void add_clocks();
  void add_quantified();
  void add(const Path& about, const std::string& text, const std::string& negated);

  System& system_;
  bool rich_;
  std::vector<Variable> variables_;
  std::vector<Path> scalars_;
  std::vector<Atom> atoms_;
};

}  // namespace kr::any_size
