// Fields. `field status.phase(p: Pod): Phase` is the function "Pod.status.phase", which is called as p.status.phase.
#pragma once

#include <optional>
#include <string_view>

#include "language/syntax/sorts.hpp"

namespace kr::syntax {

// What the language itself looks for: whether a slot holds an object, whether a value is one of those that its type
// stands for, and what a string is compared with.
constexpr std::string_view kExistsField = "exists";
constexpr std::string_view kFitsField = "kind.fits";
constexpr std::string_view kNameField = "metadata.name";

struct Field {
  const Entity* function;
  const Entity* owner;
  std::string path;

  [[nodiscard]] const Declaration& declaration() const { return *function->declaration; }
  // As labels are: labels["app"].
  [[nodiscard]] bool takes_key() const { return declaration().step.parameters.size() > 1; }
  // The rest are for the language and the prompt to use.
  [[nodiscard]] bool is_for_users() const { return path != kFitsField && !path.starts_with("prompt."); }
};

// The path in a function's name, if that is a field's.
std::optional<std::string> field_path(const std::string& function);

// Those of a program, to which it refers.
class Fields {
 public:
  explicit Fields(Sorts of);

  [[nodiscard]] const std::vector<Field>& all() const { return all_; }
  // With those of the types that it is another name for.
  [[nodiscard]] std::vector<const Field*> of(const Sort& sort) const;
  [[nodiscard]] const Field* find(const Sort& sort, std::string_view path) const;
  [[nodiscard]] Sort result_of(const Field& field) const;
  // As a user's file would mean it.
  [[nodiscard]] Sort type_named(const std::string& name) const { return {.named = sorts.find(name, {})}; }

  const Sorts sorts;

 private:
  std::vector<Field> all_;
};

// Turns each use of a field into a call, in users' files and in those that declare one. These throw InputError.
void lower_fields(Program& program);
// For a file that is to come after the program.
void lower_fields(const Program& program, File& file);

}  // namespace kr::syntax
