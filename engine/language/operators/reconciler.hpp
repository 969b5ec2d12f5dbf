// A reconciler's body as steps. Each request becomes an action, which makes that request and runs on to the next.
//
// All of them call one function, `proceed(from)`, which has the body's own shape. It passes over everything until it
// gets to request number `from`, and returns at the next, with that one's number in `position`. Variables that stand
// beside requests become the controller's, and each is cleared once nothing further on reads it.
#pragma once

#include "language/operators/rewriter.hpp"

namespace kr::operators {

class Reconciler : public Rewriter {
 public:
  Reconciler(Catalogue& catalogue, std::string name, syntax::OperatorDeclaration declaration);

  // As an `extend` of its controller. `is_alone`: the model has no state of its own that it could read.
  std::vector<syntax::Declaration> declarations(bool is_alone, bool user_waits_for_rest);

  std::set<std::string> cached;  // The kinds that it reads from its caches.

 private:
  struct Kept {
    std::string name;
    int declared_at;
    int last_used_at;
  };
  // The object that a request is about.
  struct Target {
    Kind* kind = nullptr;
    std::string name;
    std::string object{};  // As it was read. Empty if it is only named.
    bool is_a_variable = false;
    bool is_the_request = false;
  };

  // reconciler.cpp
  std::optional<Shape> intercept(syntax::ExprPtr& expr) override;
  bool intercept(syntax::Statement& statement) override;
  void note_use(const Variable& variable) override;
  std::string lower(syntax::Block& block);
  void lower(syntax::Statement& statement);
  void lower_variable(syntax::Statement& statement);
  void lower_branch(syntax::Statement& statement);
  void lower_loop(syntax::Statement& statement);
  std::string ending(syntax::ExprPtr& result);
  std::string keep(const std::string& name, const std::string& type);
  std::string options();
  void emit(const std::string& code) { code_ += code + "\n"; }
  void emit_plain(const std::string& code) { emit("if !seeking$ {\n" + code + "\n}"); }

  // requests.cpp
  static const std::vector<std::string>& request_names();
  static bool is_request(const syntax::Expr& expr);
  Shape request(syntax::ExprPtr& call, bool returns_errors);
  Target target_of(syntax::ExprPtr& argument, bool is_created);
  std::string wanted(const Target& target, syntax::Expr& call, bool of_status);
  std::string read(const Target& target);
  std::string write(const std::string& verb, const Target& target, syntax::Expr& call);
  std::string deletion(const Target& target, syntax::Expr& call);
  // `needed` says whether to make the request, and `guard` when it can be made.
  void add_step(const std::string& action, const Span& span, const std::string& code,
                const std::string& needed = "true", const std::string& guard = "true");

  std::string name_;
  syntax::OperatorDeclaration declaration_;
  Kind& primary_;
  std::string code_;                          // Of the block in hand.
  std::vector<syntax::Declaration> members_;  // Its variables, actions and helpers so far.
  std::vector<Kept> kept_;
  std::vector<size_t> pending_;  // What the statement in hand reads, once it has made its requests.
  std::vector<std::string> delays_;
  std::map<std::string, int> actions_;
  int steps_ = 0;
  bool polls_ = false;
  bool is_before_a_step_ = false;  // What is rewritten now is read by the next request.
};

}  // namespace kr::operators
