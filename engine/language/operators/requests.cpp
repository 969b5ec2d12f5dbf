// Each request of a reconciler, as calls of models/operators/requests.kr.
#include "base/text.hpp"
#include "language/operators/reconciler.hpp"

namespace kr::operators {
namespace {

std::string path_to(const syntax::Name& field, const Kind& kind, bool of_status) {
  std::vector<std::string> names;
  for (const syntax::Binder& each : of_status ? kind.status : kind.spec) names.push_back(each.name.text);
  const char* part = of_status ? "status" : "spec";
  if (std::ranges::count(names, field.text) > 0) return fmt::format("{}.{}", part, field.text);
  if (!of_status) names.emplace_back("owner");
  refuse("unknown-name", fmt::format("the {} of a {} has no '{}'", part, kind.name.text, field.text), field.span,
         suggest_or_list(field.text, names, "fields"));
}

}  // namespace

const std::vector<std::string>& Reconciler::request_names() {
  static const std::vector<std::string> names{
      "get",   "get_live",      "list",         "create",        "create_or_update", "update",
      "patch", "update_status", "patch_status", "add_finalizer", "remove_finalizer", "delete"};
  return names;
}

bool Reconciler::is_request(const syntax::Expr& expr) {
  return std::ranges::any_of(request_names(), [&](const std::string& name) { return is_call_of(expr, name); });
}

void Reconciler::add_step(const std::string& action, const Span& span, const std::string& code,
                          const std::string& needed, const std::string& guard) {
  ++steps_;
  for (const size_t result : pending_) kept_[result].last_used_at = steps_;
  emit(
      fmt::format("if !seeking$ && {1} {{ position = {0}; return }}\n"
                  "if seeking$ && from$ == {0} {{\nseeking$ = false\n{2}\n}}",
                  steps_, needed, code));
  const int use = ++actions_[action];
  const std::string declaration = fmt::format(
      "extend {0} {{ action {1} when position == {2} && is_running() && {3} {{ proceed({2}); end_step() }} }}", name_,
      use == 1 ? action : fmt::format("{}_{}", action, use), steps_, guard);
  members_.push_back(quoter_.declarations(span, declaration).at(0).members.at(0));
}

Reconciler::Target Reconciler::target_of(syntax::ExprPtr& argument, bool is_created) {
  if (is_call_of(*argument, syntax::kObjectForm)) return {&kind_in(*argument), name_in(*argument, is_created)};
  if (is_created) refuse("type", "expected a kind and a name, as in Secret \"tls\"", argument->span);
  const bool is_a_variable = argument->kind == syntax::Expr::Kind::Name;
  const bool is_the_request = is_a_variable && argument->text == "request";
  const Shape shape = rewrite(argument);
  const std::string code = quoter_.put(argument);
  if (shape.form == Shape::Form::Name) return {shape.kind, code, {}, false, is_the_request};
  if (shape.form != Shape::Form::Object)
    refuse("type", "expected an object, or a kind and a name, as in Secret \"tls\"", argument->span);
  return {shape.kind, fmt::format("{}.name_if_present({})", shape.kind->api(), code), code, is_a_variable};
}

// Returns the name of a function, from an object to what the request makes of it.
std::string Reconciler::wanted(const Target& target, syntax::Expr& call, bool of_status) {
  const std::string& verb = call.operands[0]->text;
  std::string edits;
  if (verb.ends_with("_finalizer")) {
    if (call.operands.size() != 3 || call.operands[2]->kind != syntax::Expr::Kind::String)
      refuse("type", fmt::format("{} takes an object and a name in quotes", verb), call.span);
    edits = fmt::format("edited$.finalizers[{}] = {}\n", catalogue_.finalizer({call.operands[2]->text, call.span}),
                        verb == "add_finalizer");
  }
  Arguments arguments = arguments_of(call, edits.empty() ? 2 : 3);
  if (of_status && !arguments.labels.empty()) refuse("type", "labels are no part of a status", call.span);
  for (auto& [field, value] : arguments.named) {
    if (field.text == "owner" && !of_status) {
      const bool disowns = value->kind == syntax::Expr::Kind::None;
      edits += fmt::format("edited$.owner = {}\n", disowns ? "none" : code_of(value, Shape::Form::Object) + ".uid");
      continue;
    }
    rewrite(value);
    edits += fmt::format("edited$.{} = {}\n", path_to(field, *target.kind, of_status), quoter_.put(value));
  }
  for (auto& [key, value] : arguments.labels)
    edits += fmt::format("edited$.labels.{} = {}\n", key.text, quoter_.put(value));
  std::string function = fmt::format("wanted${}", members_.size());
  const std::string code = fmt::format(
      "func {0}(from$: {1}.Object): {1}.Object {{\nvar edited$ = from$\n"
      "edited$.error = none\n{2}return edited$ }}",
      function, target.kind->api(), edits);
  members_.push_back(quoter_.declarations(call.span, code).at(0));
  return function;
}

std::string Reconciler::read(const Target& target) {
  cached.insert(target.kind->name.text);
  return fmt::format("{}.found({}, {}_cache)", target.kind->api(), target.name, target.kind->name.text);
}

std::string Reconciler::deletion(const Target& target, syntax::Expr& call) {
  std::string uid = "false, none";
  std::string seen = "none";
  bool orphans = false;
  for (auto& [field, value] : arguments_of(call, 2).named) {
    if (field.text == "uid") {
      rewrite(value);
      uid = "true, " + quoter_.put(value);
    } else if (field.text == "resourceVersion" && value->text == "resourceVersion" && !value->operands.empty()) {
      seen = code_of(value->operands[0], Shape::Form::Object);
    } else if (field.text == "propagationPolicy" && is_one_of(value->text, {"Background", "Orphan"})) {
      orphans = value->text == "Orphan";
      if (orphans && is_one_of(target.kind->name.text, {"Deployment", "Job"}))
        refuse("bad-value", fmt::format("what a {} leaves behind is not modelled", target.kind->name.text),
               value->span);
    } else {
      refuse("unknown-name", fmt::format("delete cannot take this '{}'", field.text), field.span,
             "it takes uid: x.uid, resourceVersion: x.resourceVersion and propagationPolicy: Orphan");
    }
  }
  return fmt::format("{}.delete({}, {}, {}, {}, basis())", target.kind->api(), target.name, uid, seen, orphans);
}

// Returns the variable that has the result.
std::string Reconciler::write(const std::string& verb, const Target& target, syntax::Expr& call) {
  const std::string api = target.kind->api();
  const std::string action = verb + "_" + target.kind->name.text;
  const bool is_patch = verb.starts_with("patch");
  const bool creates = verb.starts_with("create");
  if (!creates && !is_patch && target.object.empty())
    refuse("type", fmt::format("{} needs the object as it was read", verb), call.span, "get it first, or use patch");
  const std::string edit = wanted(target, call, verb.ends_with("_status"));
  std::string result = keep("result", api + ".Object");
  const std::string creation = fmt::format("{0}.create({1}, {2}({0}.defaults()), basis())", api, target.name, edit);
  const auto update = [&](const std::string& seen) {
    return fmt::format("{}.update({}, {}, {}({}), basis())", api, target.name, is_patch ? "none" : seen, edit,
                       is_patch ? fmt::format("{}.object({})", api, target.name) : seen);
  };
  const std::string has_a_slot = creates ? fmt::format("{}.has_a_slot({})", api, target.name) : "true";
  if (verb == "create_or_update") {
    add_step("get_" + target.kind->name.text, call.span, fmt::format("{} = {}", result, read(target)));
    kept_.back().last_used_at = steps_ + 1;
    add_step(action, call.span,
             fmt::format("if {0}.present {{ {0} = {1} }} else {{ {0} = {2} }}", result, update(result), creation),
             fmt::format("(!{0}.present || {1}({0}) != {0})", result, edit), has_a_slot);
    return result;
  }
  std::string code = fmt::format("{} = {}", result, creates ? creation : update(target.object));
  if (target.is_a_variable) code += fmt::format("\nif {0}.error == none {{ {1} = {0} }}", result, target.object);
  const bool may_be_needless = verb.ends_with("_finalizer");
  if (may_be_needless) emit_plain(fmt::format("{} = {}", result, target.object));
  add_step(action, call.span, code,
           may_be_needless ? fmt::format("{0}({1}).finalizers != {1}.finalizers", edit, target.object) : "true",
           has_a_slot);
  kept_.back().declared_at = steps_;
  return result;
}

Shape Reconciler::request(syntax::ExprPtr& call, bool returns_errors) {
  const std::string verb = call->operands[0]->text;
  if (call->operands.size() < 2) refuse("type", fmt::format("{} needs an object", verb), call->span);
  is_before_a_step_ = true;
  const Target target =
      verb == "list" ? Target{&kind_in(*call->operands[1])} : target_of(call->operands[1], verb.starts_with("create"));
  const std::string api = target.kind->api();
  const std::string& kind = target.kind->name.text;
  std::string result;
  if (is_one_of(verb, {"list", "get", "get_live", "delete"})) {
    if (verb.starts_with("get") && call->operands.size() > 2) refuse("type", "get takes only the object", call->span);
    std::string value = fmt::format("{}.get_live({})", api, target.name);
    if (verb == "get") value = read(target);
    if (verb == "delete") value = deletion(target, *call);
    if (verb == "list") {
      cached.insert(kind);
      value = fmt::format("{}.listed({})", api, selection(*target.kind, kind + "_cache", arguments_of(*call, 2)));
    }
    if (verb == "get_live") cached.insert(kind);  // So that a change to it wakes the reconciler.
    result = keep("result", verb == "list" ? fmt::format("[{0}.Name]{0}.Object", api) : api + ".Object");
    const bool reads_its_own = verb.starts_with("get") && target.kind == &primary_;
    add_step(verb + "_" + kind, call->span,
             fmt::format("{} = {}\n", result, value) +
                 (reads_its_own ? fmt::format("note_reading({}, {})", target.name, result) : ""));
    kept_.back().declared_at = steps_;
  } else {
    result = write(verb, target, *call);
  }
  is_before_a_step_ = false;
  // As with client.IgnoreNotFound, it is no error that the object of the request is gone, or one that is to go.
  if (returns_errors && verb != "list") {
    if (target.is_the_request)
      emit_plain(fmt::format("if {}.error == NotFound {{ finish(false, false, none); return }}", result));
    emit_plain(
        fmt::format("if {0}.error != none && ({1} || {0}.error != NotFound) {{ finish(true, false, none); return }}",
                    result, verb != "delete"));
  }
  pending_.push_back(kept_.size() - 1);
  replace(call, result);
  return {verb == "list" ? Shape::Form::List : Shape::Form::Object, target.kind};
}

}  // namespace kr::operators
