// Works out the written type of each expression, and rewrites the fields in it. Its methods are spread over the
// lower_field_*.cpp files.
//
// A quantifier ranges over slots, and Kubernetes' words are about objects. So a variable that is used with a field is
// restricted to the slots that hold one. It is not if it also looks into what a controller remembers, since a race
// often turns on an object that is remembered and gone; nor if `exists` is asked of it.
#pragma once

#include <span>

#include "language/syntax/fields.hpp"

namespace kr::syntax {

class FieldLowering {
 public:
  FieldLowering(const Fields& fields, Viewpoint from) : fields_(fields), sorts_(fields.sorts), from_(from) {}

  void declaration(Declaration& declaration);

 private:
  // Of a variable.
  struct Use {
    bool now = false;       // A field of it is read.
    bool before = false;    // The same, under old().
    bool compared = false;  // With a field.
    bool as_slot = false;   // It is an index or an argument of the library's.
    bool may_be_gone = false;
  };

  struct Typing {
    Sort sort{};
    bool is_memory = false;  // It is, or is part of, a variable that belongs to an actor or to the user.
    const Field* field = nullptr;
  };

  struct Local {
    Typing typing;
    Use use{};
  };

  // Of a declaration that is used here: what it comes to, and what it does with its parameters.
  struct Summary {
    Sort sort{};
    std::vector<Use> uses{};
  };

  // Forgets the locals that are declared while it lives.
  class Scope {
   public:
    explicit Scope(FieldLowering& lowering) : lowering_(lowering), outer_(lowering.declared_.size()) {}
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    FieldLowering& lowering_;
    size_t outer_;
  };

  // A path, from its base outwards: each is a member, an index or a call of the one before.
  using Links = std::span<ExprPtr* const>;

  // lower_field_declarations.cpp
  void actor(Declaration& declaration);
  void behaviour(Declaration& declaration);
  void property(Declaration& declaration);
  void step(Step& step);
  void block(Block& block);
  void statement(Statement& statement);
  void sentence(Sentence& sentence);
  void bind(const Binders& binders);
  void declare(const std::string& name, Typing typing);
  Local* local(const Expr& expr);
  const Summary& summary(const Entity& entity);

  // lower_field_expressions.cpp
  Typing expression(ExprPtr& expr);
  Typing name(const Expr& expr);
  Typing quantifier(Expr& expr);
  void comparison(ExprPtr& expr);
  void membership(ExprPtr& expr);
  void reconcile(ExprPtr& expr, const Typing& typing, ExprPtr& other, const Typing& of_other);
  void require_value(const Field& field, const Entity& of_enum, const Expr& value) const;
  void require_same_kind(const Sort& one, const Sort& other, const Span& span) const;
  Typing of_entity(const Entity& entity);

  // lower_field_paths.cpp. A field that lacks its key at the end of the path takes `key`, if there is one.
  Typing path(ExprPtr& expr, ExprPtr* key = nullptr);
  Typing member(const Expr& expr, const Typing& base);
  Typing index(Expr& expr, const Typing& base);
  Typing call(Expr& expr, const Typing& callee);
  [[nodiscard]] std::pair<const Field*, size_t> longest_field(const Sort& sort, Links links) const;
  size_t apply(const Field& field, Links links, size_t length, ExprPtr* key);
  [[nodiscard]] bool has_parts(const Sort& sort) const;
  [[noreturn]] void refuse_path(const Sort& sort, Links links) const;

  // lower_field_ranges.cpp
  void note_read(const Expr& object, std::string_view path);
  void note_key(const Expr& key, bool of_memory);
  ExprPtr kinds_of(const Binders& binders);
  ExprPtr objects_of(const Binders& binders, bool only_if_slots = false);
  void restrict_all(ExprPtr& claim, const Binders& binders);
  void restrict_some(ExprPtr& condition, const Binders& binders);
  void refuse_kinds(const Binders& binders);

  const Fields& fields_;
  const Sorts& sorts_;
  Viewpoint from_;
  std::map<std::string, std::deque<Local>> locals_;
  std::vector<std::string> declared_;
  std::shared_ptr<std::map<const Entity*, Summary>> summaries_ = std::make_shared<std::map<const Entity*, Summary>>();
  int depth_ = 0;  // Of summaries within summaries.
  bool under_old_ = false;
  bool only_shown_ = false;
};

// For the trees that it makes.
ExprPtr made(Expr::Kind kind, const Span& span, std::string text = {}, std::vector<ExprPtr> operands = {});
ExprPtr joined(ExprPtr left, const std::string& by, ExprPtr right);  // Either may be null.
ExprPtr call_of(const Field& field, ExprPtr object);

}  // namespace kr::syntax
