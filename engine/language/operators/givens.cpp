// The objects of the manifests, as values of the model's own types.
#include "base/text.hpp"
#include "language/operators/kinds.hpp"

namespace kr::operators {
namespace {

class GivenWriter {
 public:
  explicit GivenWriter(Catalogue& catalogue) : catalogue_(catalogue) {}

  std::string assignments(const Given& given, const Kind& kind) {
    code_.clear();
    if (const Written* spec = given.fields.member("spec")) add(*spec, kind.spec, "spec", !kind.is_built_in);
    if (const Written* status = given.fields.member("status")) add(*status, kind.status, "status", false);
    const Span& span = given.fields.span;
    for (const std::string& finalizer : given.finalizers) {
      if (catalogue_.finalizers.contains(finalizer))
        code_ += fmt::format("made.finalizers.add({})\n", catalogue_.finalizer({finalizer, span}));
    }
    if (const Written* labels = given.fields.member("labels")) add_labels(*labels);
    const Kind* owner = catalogue_.declared(given.owner.first);
    if (owner != nullptr && owner->slot_named(given.owner.second) != nullptr)
      code_ +=
          fmt::format("made.owner = {}\n", catalogue_.enumerator("Uid", {uid_of(*owner, given.owner.second, 1), span}));
    return code_;
  }

 private:
  // The compiler judges it by the field's type, and points at the manifest.
  std::string scalar(const Written& value) {
    const std::string& text = value.text;
    if (!value.is_scalar) refuse("bad-value", "the model has a single value here", value.span);
    const size_t sign = text.starts_with('-') ? 1 : 0;
    const bool is_code = is_one_of(text, {"true", "false"}) ||
                         (text.size() > sign && text.find_first_not_of("0123456789", sign) == std::string::npos);
    syntax::ExprPtr expr = catalogue_.quoter.expression(value.span, is_code ? text : "word");
    if (!is_code) expr->text = text;
    return catalogue_.quoter.put(std::move(expr));
  }

  void add(const Written& mapping, const syntax::Binders& fields, const std::string& path, bool minds_spelling) {
    Row missing;
    for (const auto& [name, type] : fields) {
      const Written* value = mapping.member(name.text);
      const syntax::Declaration* record = catalogue_.user_type(*type);
      if (value == nullptr) {
        missing.push_back(name.text);
      } else if (record != nullptr) {
        add(*value, record->indices, path + "." + name.text, minds_spelling);
      } else {
        code_ += fmt::format("made.{}.{} = {}\n", path, name.text, scalar(*value));
      }
    }
    for (const auto& [key, value] : mapping.members) {
      const bool is_known =
          std::ranges::count(fields, key, [](const syntax::Binder& each) { return each.name.text; }) > 0;
      if (const std::string hint = suggest(key, missing); minds_spelling && !is_known && !hint.empty())
        refuse("unknown-key", fmt::format("the model's resource has no {}.{}", path, key), value.span, hint);
    }
  }

  void add_labels(const Written& labels) {
    for (const auto& [key, value] : labels.members) {
      const auto known = catalogue_.labels.find(key);
      if (known == catalogue_.labels.end() || known->second.first == LabelType::Uid) continue;
      const bool is_text = known->second.first == LabelType::Text;
      code_ += fmt::format("made.labels.{} = {}\n", key,
                           is_text ? catalogue_.text({value.text, value.span}) : scalar(value));
    }
  }

  Catalogue& catalogue_;
  std::string code_;
};

}  // namespace

Declarations declare_givens(Catalogue& catalogue, const Kind& kind) {
  GivenWriter writer(catalogue);
  std::string cases;
  for (const Given& given : catalogue.setup.givens) {
    if (given.kind != kind.name.text || !given.is_there) continue;
    const Span& span = given.fields.span;
    const std::string when = given.event ? "e != none && events[e].kind == Applies && events[e].name == " +
                                               catalogue.quoter.put(string_at(span, *given.event))
                                         : "e == none";
    cases += fmt::format("if n == {} && {} {{\nvar made = defaults()\nmade.present = true\n{}return made }}\n",
                         catalogue.enumerator("Name", {given.name, span}), when, writer.assignments(given, kind));
  }
  return catalogue.quoter.declarations(
      kind.name.span,
      fmt::format("replace func {}.given(n: Name, e: Event?): Object {{\n{}return Object{{}} }}", kind.api(), cases));
}

}  // namespace kr::operators
