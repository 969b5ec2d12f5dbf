// Lets what is typed name one member or object as timelines do: pod[etl-0].node == node-a.
//
// The language has no literal for a member, so each name becomes a parameter of the property, with a test that only
// that member passes. The result is plain .kr, and the compiler sees for itself what symmetry is left.
#pragma once

#include <functional>

#include "runs/explore/vocabulary.hpp"

namespace kr::explore {

struct Grounded {
  std::string text;        // With a variable for each name.
  std::string parameters;  // "etl_0: Pod, node_a: Node", or nothing.
  std::string test;        // True where each of those is what it names.
  Words constants;         // Declarations that the test needs.
};

class Names {
 public:
  // Knows the members of the symmetric types.
  explicit Names(const Design& design);

  // `test` gives the condition under which a variable of the type is what is named. A word of the model's keeps its
  // meaning. A name that is added for several types stands for the first, unless it is an index or an argument of
  // another, or is followed by a field of another. `kind` may be a narrower name for the type.
  void add(const std::string& name, const std::string& type, const std::function<std::string(const std::string&)>& test,
           const std::string& kind = {});

  // For a name that several objects of the type share, so that to use it is an error.
  void add_ambiguous(const std::string& name, const std::string& type, std::vector<std::string> meanings);

  [[nodiscard]] std::vector<std::string> all() const;
  [[nodiscard]] std::vector<std::string> kinds_of(const std::string& name) const;
  // Throws InputError.
  [[nodiscard]] Grounded ground(std::string_view text) const;

 private:
  struct Entry {
    std::string name;
    std::string variable;
    std::string type;
    std::string kind;
    std::string test{};
    std::function<std::string()> constant{};
    std::vector<std::string> meanings{};
  };

  Entry* enter(const std::string& name, const std::string& type);
  std::string unused_word(std::string word);
  void add_members(const core::SymmetricType& type, const syntax::Expr* named, const core::Model& model);
  [[nodiscard]] const Entry* entry_at(std::string_view text) const;
  [[nodiscard]] const Entry* fitted(const Entry& entry, std::string_view before) const;
  [[nodiscard]] const Entry* with_field(const Entry& entry, std::string_view after) const;
  void declare(const std::vector<const Entry*>& used, bool has_fields, Grounded& grounded) const;
  void note_signature(const syntax::Declaration& declaration);

  const syntax::Fields& fields_;
  Words reserved_;
  Words types_;  // Those that may have names.
  Words taken_;
  std::map<std::string, std::vector<std::string>>
      signatures_;  // The types of each array's index or function's parameters.
  std::vector<Entry> entries_;
  std::set<std::pair<std::string, std::string>> entered_;  // The name and the type of each.
};

}  // namespace kr::explore
