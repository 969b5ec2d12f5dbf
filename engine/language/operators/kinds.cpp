#include "language/operators/kinds.hpp"

#include "base/text.hpp"

namespace kr::operators {
namespace {

// A struct needs a field.
constexpr const char* kNoField = "nothing: 0..0";

// As `Life` in models/operators/api.kr.
int lives(const Catalogue& catalogue) { return catalogue.setup.room + 4; }

std::vector<Slot> slots_or_filler(const Kind& kind) {
  return kind.slots.empty() ? std::vector<Slot>{{"(none)"}} : kind.slots;
}

std::string fields_in(Catalogue& catalogue, const syntax::Binders& fields) {
  std::string code;
  for (const auto& [name, type] : fields)
    code += fmt::format("{}: {}\n", name.text, catalogue.quoter.put(catalogue.pinned(type)));
  return code.empty() ? kNoField : code;
}

std::string all_of(Quoter& quoter, const std::vector<syntax::ExprPtr>& conditions) {
  std::string code = "true";
  for (const syntax::ExprPtr& condition : conditions) code += " && " + quoter.put(condition);
  return code;
}

std::string choice_of(Catalogue& catalogue, const Pattern& pattern, const Row& values, const std::string& text) {
  const Kind& kind = *pattern.kind;
  std::string test = "true";
  for (size_t hole = 0; hole < values.size(); ++hole) {
    const Kind* of = pattern.holes[hole];
    test += fmt::format(
        " && hole{} == {}", hole,
        of == nullptr ? values[hole] : catalogue.enumerator(of->api() + ".Name", {values[hole], pattern.span}));
  }
  const std::string name =
      text.ends_with('*') ? fmt::format("{}.generated_name({})", kind.api(),
                                        catalogue.quoter.put(string_at(pattern.span, text.substr(0, text.size() - 1))))
                          : catalogue.enumerator(kind.api() + ".Name", {text, pattern.span});
  return fmt::format("if {} {{ return {} }}\n", test, name);
}

}  // namespace

std::string uid_of(const Kind& kind, const std::string& name, int life) {
  return fmt::format("{}/{}#{}", kind.name.text, name, life);
}

Declarations declare_kind(Catalogue& catalogue, const Kind& kind) {
  Quoter& quoter = catalogue.quoter;
  const Span& span = kind.name.span;
  const auto quoted = [&](const std::string& text) { return quoter.put(string_at(span, text)); };
  Row names;
  Row facts;
  Row references;
  Row texts;
  Row uids;
  for (const Slot& slot : slots_or_filler(kind)) {
    names.push_back(slot.name);
    facts.push_back(fmt::format("NameFacts{{text: {}, namespace: {}, stem: {}}}", quoted(slot.name),
                                quoted(slot.name_space), quoted(slot.stem)));
    references.push_back(quoted(kind.name.text + "/" + slot.name));
    texts.push_back(catalogue.text({slot.name, span}));
    Row own;
    for (int life = 1; life <= lives(catalogue); ++life)
      own.push_back(catalogue.enumerator("Uid", {uid_of(kind, slot.name, life), span}));
    uids.push_back("[" + join(own) + "]");
  }
  Declarations all = quoter.declarations(
      span, fmt::format(R"(
    extend {0} {{
      struct Spec {{ {1} }}
      struct Status {{ {2} }}
      const facts: [Name]NameFacts = [{3}]
      const references: [Name]string = [{4}]
      const texts: [Name]Text = [{5}]
      const uids: [Name][Life]Uid = [{6}]
    }}
    replace func {0}.accepts(self: Spec, oldSelf: Spec): bool {{ return {7} }})",
                        kind.api(), fields_in(catalogue, kind.spec), fields_in(catalogue, kind.status), join(facts),
                        join(references), join(texts), join(uids), all_of(quoter, kind.rules)));
  all[0].members.push_back(enum_of({"Name", span}, names));
  if (kind.goals.empty()) return all;
  append(all, quoter.declarations(span, fmt::format("replace func {}.meets_goal(live$: Object): bool {{ return {} }}",
                                                    kind.api(), all_of(quoter, kind.goals))));
  return all;
}

Declarations declare_patterns(Catalogue& catalogue) {
  Declarations all;
  for (const Pattern& pattern : catalogue.patterns) {
    const Kind& kind = *pattern.kind;
    Row parameters;
    for (const Kind* of : pattern.holes)
      parameters.push_back(fmt::format("hole{}: {}", parameters.size(), of == nullptr ? "int" : of->api() + ".Name"));
    std::string choices;
    const auto expansions = catalogue.expansions(pattern);
    for (const auto& [values, text] : expansions) {
      if (text.ends_with('*') || kind.slot_named(text) != nullptr)
        choices += choice_of(catalogue, pattern, values, text);
    }
    if (choices.empty() && !expansions.empty()) {
      Row known;
      for (const Slot& slot : kind.slots) known.push_back(slot.name);
      const std::string hint = suggest(expansions[0].second, known);
      refuse("unknown-object", fmt::format("nothing makes a {} {}", kind.name.text, expansions[0].second), pattern.span,
             hint.empty() ? "give its manifest, create it, or say that the user may create it" : hint);
    }
    append(all,
           catalogue.quoter.declarations(pattern.span, fmt::format("func name${}({}): {}.Name? {{\n{}return none }}",
                                                                   all.size(), join(parameters), kind.api(), choices)));
  }
  return all;
}

Declarations declare_shared_types(Catalogue& catalogue, const Span& span) {
  Row uids;
  for (const Kind& kind : catalogue.kinds) {
    for (const Slot& slot : slots_or_filler(kind)) {
      for (int life = 1; life <= lives(catalogue); ++life) uids.push_back(uid_of(kind, slot.name, life));
    }
  }
  std::string labels;
  for (const auto& [key, label] : catalogue.labels) {
    const LabelType type = label.first;
    labels += fmt::format("{}: {}?\n", key,
                          type == LabelType::Uid    ? "Uid"
                          : type == LabelType::Text ? "Text"
                                                    : "(0..255)");
  }
  Declarations all =
      catalogue.quoter.declarations(span, fmt::format("struct Labels {{ {} }}", labels.empty() ? kNoField : labels));
  all.push_back(enum_of({"Uid", span}, uids));
  all.push_back(enum_of({"Finalizer", span}, {catalogue.finalizers.begin(), catalogue.finalizers.end()}));
  all.push_back(enum_of({"Text", span}, {catalogue.texts.begin(), catalogue.texts.end()}));
  return all;
}

}  // namespace kr::operators
