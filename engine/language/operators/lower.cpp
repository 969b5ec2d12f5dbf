#include "language/operators/lower.hpp"

#include "language/operators/kinds.hpp"
#include "language/operators/reconciler.hpp"
#include "language/syntax/fields.hpp"
#include "language/syntax/walk.hpp"

namespace kr::operators {
namespace {

using Declared = syntax::Declaration::Kind;
using syntax::OperatorDeclaration;

bool any_in(const std::vector<syntax::Declaration>& declarations, const auto& is_wanted) {
  return std::ranges::any_of(declarations, [&](const syntax::Declaration& each) {
    return is_wanted(each) || any_in(each.members, is_wanted);
  });
}

int replicas_of(const OperatorDeclaration& reconciler) {
  const syntax::Expr& options = *reconciler.options;
  const auto named = std::ranges::find(options.names, "replicas", &syntax::Name::text);
  if (named == options.names.end()) return 1;
  const syntax::Expr& count = *options.operands[named - options.names.begin()];
  if (count.kind != syntax::Expr::Kind::Integer || count.number < 1 || count.number > 2)
    refuse("bad-value", "replicas must be 1 or 2", count.span);
  return static_cast<int>(count.number);
}

class Lowering {
 public:
  Lowering(syntax::Program& program, const Setup& setup, const Files& files)
      : program_(program), files_(files), catalogue_(program, setup, files) {
    each(OperatorDeclaration::Kind::Resource,
         [&](OperatorDeclaration& resource) { catalogue_.declare(resource, true); });
    each(OperatorDeclaration::Kind::Reconciler, [&](const OperatorDeclaration& reconciler) {
      catalogue_.primaries.insert(catalogue_.kind(reconciler.of).name.text);
    });
    each(OperatorDeclaration::Kind::User, [&](OperatorDeclaration& user) { users_.push_back(std::move(user)); });
    if (setup.follows_a_history) free_the_user();
    for (const OperatorDeclaration& user : users_) note_names(catalogue_, user);
    each(OperatorDeclaration::Kind::Reconciler,
         [&](const OperatorDeclaration& reconciler) { add_replicas(reconciler); });
    rewrite_the_rest();
    catalogue_.find_names();
  }

  [[nodiscard]] Census census() const {
    Census census{.primaries = catalogue_.primaries, .mentioned = catalogue_.mentioned};
    for (const Kind& kind : catalogue_.kinds) {
      census.slots[kind.name.text] = kind.slots;
      census.paths[kind.name.text] = paths_in_a_history(catalogue_, kind);
      if (!kind.is_built_in) census.declared.insert(kind.name.text);
    }
    return census;
  }

  void finish() {
    require_something_to_reconcile();
    const Span span = catalogue_.kinds.front().name.span;
    Declarations own = declare_patterns(catalogue_);
    Declarations givens;
    for (const Kind& kind : catalogue_.kinds) {
      append(givens, declare_givens(catalogue_, kind));
      append(own, declare_kind(catalogue_, kind));
    }
    const bool is_alone = !any_of_the_users([](const syntax::Declaration& each) { return each.kind == Declared::Var; });
    const bool waits_for_rest = std::ranges::any_of(users_, &OperatorDeclaration::waits_for_rest);
    for (Reconciler& reconciler : reconcilers_) append(own, reconciler.declarations(is_alone, waits_for_rest));
    append(own, declare_users());
    append(own, std::move(givens));
    Declarations shared = declare_shared_types(catalogue_, span);
    append(shared, declare_constants(span));
    adapt_declarations(catalogue_, program_);

    std::vector<syntax::File> added = filled_templates(catalogue_, lists_, files_);
    added.push_back({span.file, true, std::move(shared)});
    added.push_back({span.file, false, std::move(own)});
    const auto first_own = std::ranges::find(program_.files, false, &syntax::File::in_library);
    program_.files.insert(first_own, std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
  }

 private:
  void each(OperatorDeclaration::Kind kind, const std::function<void(OperatorDeclaration&)>& visit) {
    for (syntax::File& file : program_.files) {
      for (OperatorDeclaration& declaration : file.operators) {
        if (declaration.kind == kind) visit(declaration);
      }
    }
  }

  bool any_of_the_users(const std::function<bool(const syntax::Declaration&)>& is_wanted) {
    return std::ranges::any_of(program_.files, [&](const syntax::File& file) {
      return !file.in_library && any_in(file.declarations, is_wanted);
    });
  }

  // A history says what the user does to the objects that are reconciled, and how often to any.
  void free_the_user() {
    std::erase_if(users_, [&](const OperatorDeclaration& user) { return catalogue_.primaries.contains(user.of.text); });
    for (OperatorDeclaration& user : users_) user.times = nullptr;
    for (const Given& given : catalogue_.setup.givens) {
      if (!catalogue_.primaries.contains(given.kind)) continue;
      const Span& span = catalogue_.declared(given.kind)->name.span;
      users_.push_back({.kind = OperatorDeclaration::Kind::User,
                        .name = {given.name, span},
                        .of = {given.kind, span},
                        .verbs = {{"create", span}, {"edit", span}, {"delete", span}}});
    }
  }

  void add_replicas(const OperatorDeclaration& reconciler) {
    const std::string& first = reconciler.name.text;
    for (const Row& row : lists_["reconcilers"]) {
      if (row[0] == first) refuse("duplicate-name", fmt::format("'{}' is declared twice", first), reconciler.name.span);
    }
    const Row names = replicas_of(reconciler) == 1 ? Row{first} : Row{first, first + "_2"};
    if (names.size() == 2)
      lists_["rivals"].insert(lists_["rivals"].end(), {{names[0], names[1]}, {names[1], names[0]}});
    for (const std::string& name : names) {
      std::set<std::string> triggers{reconciler.of.text};
      lists_["reconcilers"].push_back({name, reconciler.of.text});
      for (const auto& [list, kinds] :
           {std::pair("owned", &reconciler.owns), std::pair("watched", &reconciler.watches)}) {
        for (const syntax::Name& kind : *kinds) {
          triggers.insert(catalogue_.kind(kind).name.text);
          lists_[list].push_back({name, kind.text});
        }
      }
      std::set<std::string> informers = reconcilers_.emplace_back(catalogue_, name, reconciler).cached;
      informers.insert(triggers.begin(), triggers.end());
      for (const std::string& kind : triggers) lists_["triggers"].push_back({name, kind});
      for (const std::string& kind : informers) lists_["informers"].push_back({name, kind});
    }
  }

  void rewrite_the_rest() {
    Rewriter mover(catalogue_, true);
    for (size_t i = 0; i < catalogue_.kinds.size(); ++i) {  // NOLINT(modernize-loop-convert): a rule can add a kind.
      for (syntax::ExprPtr& rule : catalogue_.kinds[i].rules) mover.rewrite_rule(rule);
    }
    each(OperatorDeclaration::Kind::Goal, [&](OperatorDeclaration& goal) {
      Kind& kind = catalogue_.kind(goal.of);
      if (!catalogue_.primaries.contains(goal.of.text))
        refuse("type", fmt::format("no reconciler is for {}, so it can have no goal", goal.of.text), goal.of.span);
      mover.rewrite_goal(goal.name.text, kind, goal.rules[0]);
      kind.goals.push_back(std::move(goal.rules[0]));
    });
    Rewriter rewriter(catalogue_, false);
    for (syntax::File& file : program_.files) {
      for (syntax::Declaration& declaration : file.declarations) {
        if (!file.in_library) rewriter.rewrite(declaration);
      }
    }
  }

  void require_something_to_reconcile() {
    for (const std::string& name : catalogue_.primaries) {
      const Kind& kind = *catalogue_.declared(name);
      if (!kind.slots.empty()) continue;
      refuse("nothing-to-check", fmt::format("there is never any {} to reconcile", name), kind.name.span,
             fmt::format("give a manifest of one, or add: user may edit {} \"example\" up to 2 times", name));
    }
  }

  Declarations declare_users() {
    Declarations all;
    std::map<std::string, size_t> lines;
    std::set<std::pair<std::string, std::string>> objects;
    for (const OperatorDeclaration& user : users_) {
      const bool is_first = objects.emplace(user.of.text, user.name.text).second;
      append(all, declare_user(catalogue_, user, lines[user.of.text]++, is_first));
    }
    std::string total = std::to_string(users_.size());
    for (const OperatorDeclaration& user : users_) total += user.times ? " + " + catalogue_.quoter.put(user.times) : "";
    const Span& span = catalogue_.kinds.front().name.span;
    append(all,
           catalogue_.quoter.declarations(span, fmt::format("extend kubectl {{ const most_changes = {} }}", total)));
    return all;
  }

  Declarations declare_constants(const Span& span) {
    const bool is_limited =
        std::ranges::all_of(users_, [](const OperatorDeclaration& user) { return user.times != nullptr; });
    const bool has_own_start =
        any_of_the_users([](const syntax::Declaration& each) { return each.kind == Declared::Init || each.history; });
    const std::set<std::string>& fields = catalogue_.mentioned;
    return catalogue_.quoter.declarations(
        span, fmt::format("const has_limited_user = {}; const can_start_over = {}; const counts_generations = {}\n"
                          "const follows_a_history = {}; const has_only_sketches = {}",
                          is_limited, is_limited && !has_own_start && !reconcilers_.empty(),
                          fields.contains("generation") || fields.contains("observedGeneration"),
                          catalogue_.setup.follows_a_history, !catalogue_.setup.has_workloads));
  }

  syntax::Program& program_;
  const Files& files_;
  Catalogue catalogue_;
  std::vector<OperatorDeclaration> users_;
  std::deque<Reconciler> reconcilers_;
  Lists lists_;
};

}  // namespace

bool has_operators(const syntax::Program& program) {
  return std::ranges::any_of(program.files, [](const syntax::File& file) { return !file.operators.empty(); });
}

Census take_census(syntax::Program program, const Setup& setup, const Files& files) {
  return Lowering(program, setup, files).census();
}

void lower(syntax::Program& program, const Setup& setup, const Files& files) {
  Lowering(program, setup, files).finish();
  syntax::lower_fields(program);
}

}  // namespace kr::operators
