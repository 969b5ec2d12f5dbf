// `user may ...`, as actions.
#include "base/text.hpp"
#include "language/operators/kinds.hpp"

namespace kr::operators {
namespace {

bool may(const syntax::OperatorDeclaration& user, const std::string& verb) {
  return std::ranges::count(user.verbs, verb, &syntax::Name::text) > 0;
}

bool is_given(const Catalogue& catalogue, const syntax::OperatorDeclaration& user) {
  return std::ranges::any_of(catalogue.setup.givens, [&](const Given& given) {
    return given.is_there && given.kind == user.of.text && given.name == user.name.text;
  });
}

// An object of a kind that is reconciled is the user's to make, unless a manifest has it. Others may be a reconciler's.
bool makes_it_first(Catalogue& catalogue, const syntax::OperatorDeclaration& user) {
  return catalogue.primaries.contains(user.of.text) && !is_given(catalogue, user) && !catalogue.setup.follows_a_history;
}

// Each path with the type of the values that the user chooses from.
std::vector<Leaf> choices_of(Catalogue& catalogue, const syntax::OperatorDeclaration& user) {
  const Kind& kind = catalogue.kind(user.of);
  if (!user.spec.empty()) {
    for (const syntax::Binder& field : user.spec) {
      if (!field.type) refuse("syntax", "this needs the values to choose from, as in replicas: 1..2", field.name.span);
    }
    return catalogue.leaves(user.spec, "spec");
  }
  if (kind.is_built_in && may(user, "edit"))
    refuse("syntax", "say what the user edits", user.name.span, "as in: with replicas: 0..2");
  return kind.is_built_in ? std::vector<Leaf>() : catalogue.leaves(kind.spec, "spec");
}

}  // namespace

void note_names(Catalogue& catalogue, const syntax::OperatorDeclaration& user) {
  for (const auto& [verb, span] : user.verbs) {
    if (!is_one_of(verb, {"create", "edit", "delete"}))
      refuse("unknown-name", fmt::format("a user cannot '{}'", verb), span,
             suggest_or_list(verb, {"create", "edit", "delete"}, "verbs"));
  }
  if (user.name.text.empty() || user.name.text.find('*') != std::string::npos)
    refuse("bad-value", "this is no name", user.name.span);
  for (const syntax::Binder& field : user.spec) catalogue.mentioned.insert(field.name.text);
  catalogue.add_pattern({&catalogue.kind(user.of),
                         user.name.span,
                         {user.name.text},
                         {},
                         may(user, "create") || makes_it_first(catalogue, user)});
}

Declarations declare_user(Catalogue& catalogue, const syntax::OperatorDeclaration& user, size_t number, bool is_first) {
  const Kind& kind = catalogue.kind(user.of);
  const std::string api = kind.api();
  const std::string name = catalogue.enumerator(api + ".Name", user.name);
  const std::string id = number == 0 ? kind.name.text : fmt::format("{}_{}", kind.name.text, number + 1);
  Row parameters;
  Row arguments;
  std::string edits;
  for (const auto& [path, type] : choices_of(catalogue, user)) {
    arguments.push_back(fmt::format("value${}", arguments.size()));
    parameters.push_back(fmt::format("{}: {}", arguments.back(),
                                     catalogue.quoter.put(syntax::TypePtr(std::make_unique<syntax::Type>(*type)))));
    edits += fmt::format("deed.{} = {}\n", path, arguments.back());
  }
  const bool makes_it = is_first && makes_it_first(catalogue, user);
  const std::string times = user.times ? catalogue.quoter.put(user.times) : "0";
  std::string code = fmt::format(R"(
    extend kubectl {{ var changes${0}: 0..{1}; var has_made${0}: bool = {2} }}
    func deed${0}(verb: Verb, {3}): {4}.Deed {{
      var deed = {4}.Deed{{verb: verb, name: {5}}}
      deed.spec = if verb == Edits {{ {4}.object({5}).spec }} else {{ {4}.defaults().spec }}
      {6}return deed
    }}
  )",
                                 id, times, !makes_it, join(parameters), api, name, edits);
  const auto add_action = [&](const char* actor, const std::string& verb, const std::string& guard,
                              const std::string& count) {
    const std::string deed =
        verb == "delete" ? fmt::format("({}.Deed{{verb: Deletes, name: {}}})", api, name)
                         : fmt::format("deed${}({}, {})", id, verb == "edit" ? "Edits" : "Creates", join(arguments));
    code += fmt::format(
        "extend {0} {{ {8} action {1}_{2}({3}) when user_may_act() && {4} && {5}.is_possible({6}) {{\n"
        "{5}.carry_out({6}); {7} }} }}\n",
        actor, verb, id, verb == "delete" ? "" : join(parameters), guard, api, deed, count,
        user.waits_for_rest && actor != std::string("user") ? "idle" : "");
  };
  if (makes_it)
    add_action("user", "create", fmt::format("!kubectl.has_made${}", id),
               fmt::format("kubectl.has_made${} = true", id));
  for (const char* verb : {"create", "edit", "delete"}) {
    if (!may(user, verb)) continue;
    add_action("kubectl", verb,
               fmt::format("has_made${}{}", id, user.times ? fmt::format(" && changes${} < {}", id, times) : ""),
               user.times ? fmt::format("changes${} += 1", id) : "");
  }
  return catalogue.quoter.declarations(user.name.span, code);
}

}  // namespace kr::operators
