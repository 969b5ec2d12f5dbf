// Makes each type once, so that equal types are the same pointer, and describes their cells.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/model.hpp"

namespace kr::compile {

using core::Expr;
using core::Int;
using core::kFalse;
using core::kTrue;
using core::Op;
using core::Range;
using core::Type;
using Kind = Type::Kind;

constexpr Int kMostElements = 1 << 16;

// One cell of a value.
struct Leaf {
  const Type* type;  // A scalar. An optional's flag is a bool, and a queue's length a range.
  core::Coordinates coordinates{};

  // A bare symmetric type has no first value; this gives it a placeholder.
  [[nodiscard]] Int first() const { return type->finite_scalar ? type->range.lo : 0; }
};

class Types {
 public:
  explicit Types(core::Model& model, Int most_elements = kMostElements);

  // `bool`, `int`, `duration`, `release`, `string`, `origin`, and the type of `none`.
  [[nodiscard]] const Type* basic(Kind kind) const { return basic_.at(kind); }
  [[nodiscard]] const Type* named(const std::string& name) const;

  const Type* add(Type type);
  const Type* symmetric(const std::string& name, Int size);
  const Type* range(Kind kind, Range range, Expr top = kFalse);
  const Type* optional(const Type* element, const Span& span);
  const Type* array(const Type* index, const Type* element, const Span& span);
  const Type* queue(Int capacity, const Type* element, const Span& span);
  const Type* record(std::string name, std::vector<Type::Field> fields, const Span& span);

  // The type that values of both convert to, if there is one.
  const Type* common(const Type* a, const Type* b, const Span& span);

  const std::vector<Leaf>& leaves(const Type* type);
  // What follows a variable's name to name each of its cells: "[node-1].phase".
  [[nodiscard]] std::vector<std::string> paths(const Type* type) const;
  [[nodiscard]] std::string spell(const Type* scalar, Int value) const;

 private:
  const Type* intern(Type type);
  [[nodiscard]] int checked_cells(Int cells, const Span& span) const;

  core::Model& model_;
  Int most_elements_;
  std::map<Kind, const Type*> basic_;
  std::map<std::tuple<Kind, Int, Int, Expr, const Type*, const Type*>, const Type*> structural_;
  std::map<const Type*, std::vector<Leaf>> leaves_;
};

// Refuses a type that cannot index, parameterise or be quantified over.
void require_enumerable(const Type* type, const Span& span, Int most = kMostElements);

int dimensions_of(const Type* type);
// What a hint of this type says of a bare name, and of a literal.
const Type* enum_within(const Type* hint);
const Type* array_within(const Type* hint);
// Of an enum's value. The type may be null.
std::optional<Int> ordinal(const Type* type, const std::string& name);

}  // namespace kr::compile
