#include "editor/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "editor/mending.hpp"
#include "language/compile/idioms.hpp"
#include "language/syntax/fields.hpp"

namespace kr::editor {
namespace {

using Declared = syntax::Declaration::Kind;
using Form = syntax::Expr::Kind;
using Shape = syntax::Type::Kind;
using Role = Entity::Kind;

Viewpoint viewpoint_of(const compile::Symbol& symbol) { return {symbol.actor, symbol.in_library}; }

Entity entity_of(compile::Symbol& symbol) {
  const syntax::Declaration& declaration = *symbol.declaration;
  const bool has_value = symbol.kind() != Declared::Symmetric && !symbol.is_property();
  return {.kind = Role::Symbol,
          .name = declaration.name,
          .symbol = &symbol,
          .type = declaration.type.get(),
          .value = has_value ? declaration.value.get() : nullptr,
          .viewpoint = viewpoint_of(symbol)};
}

// A value of the type that this names. An alias is as good as that already.
Entity instance_of(const Entity& type) {
  if (type.kind == Role::Resource) return {.kind = Role::Object, .of = type.of};
  return type.kind == Role::Symbol && type.type == nullptr ? Entity{Role::Value, {}, type.symbol} : type;
}

void add_binders(const syntax::Binders& binders, Role kind, compile::Symbol* owner, Entities& entities) {
  for (auto binder = binders.begin(); binder != binders.end(); ++binder) {
    const auto typed =
        std::find_if(binder, binders.end(), [](const syntax::Binder& each) { return each.type != nullptr; });
    entities.push_back({kind, binder->name, owner, "", typed == binders.end() ? nullptr : typed->type.get(), nullptr,
                        owner == nullptr ? Viewpoint{} : viewpoint_of(*owner)});
  }
}

void add_symbols(const compile::Scope& scope, Entities& entities) {
  for (const auto& [name, symbol] : scope) entities.push_back(entity_of(*symbol));
}

Entities members_of_process(compile::Symbol& process) {
  const syntax::Declaration& declaration = *process.declaration;
  Entities members;
  add_binders(declaration.step.parameters, Role::Field, &process, members);
  for (const syntax::Statement& statement : declaration.step.body) {
    if (!compile::declares_local(statement)) continue;
    members.push_back({Role::Field, statement.name, &process, "", statement.type.get(), statement.value.get(),
                       viewpoint_of(process)});
  }
  for (const std::vector<syntax::Step>& stage : declaration.stages) {
    for (const syntax::Step& step : stage) members.push_back({Role::Step, step.name, &process});
  }
  return members;
}

Entities methods_of(const Entity& collection) {
  const auto method = [](const char* name, const char* summary) {
    return Entity{Role::Method, {name}, nullptr, summary};
  };
  const syntax::Type* element = collection.type->element.get();
  const bool has_truths =
      collection.type->kind == Shape::Array && element->kind == Shape::Named && element->first->text == "bool";
  if (collection.type->kind == Shape::Set || has_truths)
    return {method("add", "add(member)"), method("remove", "remove(member)"), method("len", "len(): int")};
  if (collection.type->kind != Shape::Queue) return {};
  Entity front = method("front", "front()");
  front.type = element;
  front.viewpoint = collection.viewpoint;
  return {method("push", "push(value)"), method("pop", "pop()"), front, method("len", "len(): int")};
}

Entities those_named(Entities entities, std::string_view name) {
  std::erase_if(entities, [&](const Entity& entity) { return entity.name.text != name; });
  return entities;
}

Entity first_named(Entities entities, std::string_view name) {
  entities = those_named(std::move(entities), name);
  return entities.empty() ? Entity{} : entities.front();
}

// A fragment of a line that is still being typed need not parse.
const syntax::Declaration* parse_into(std::deque<syntax::File>& fragments, const std::string& text) {
  try {
    return fragments.emplace_back(parsed({"", text})).declarations.data();
  } catch (const InputError&) {
    return nullptr;
  }
}

// The symbol itself has only the replacement.
const syntax::Declaration* original_of(const syntax::Declaration& replacement, const syntax::Program& program) {
  const auto is_it = [&](const syntax::Declaration& each) {
    return !each.replaces && each.name.text == replacement.name.text &&
           (each.kind == Declared::Func) == (replacement.kind == Declared::Func);
  };
  for (const syntax::File& file : program.files) {
    for (const syntax::Declaration& top : file.declarations) {
      if (replacement.replaces_in.text.empty() && is_it(top)) return &top;
      if (top.name.text != replacement.replaces_in.text) continue;
      if (const auto found = std::ranges::find_if(top.members, is_it); found != top.members.end()) return &*found;
    }
  }
  return &replacement;
}

}  // namespace

Names::Names(const Index& index, const View& view, const Text& text, size_t tokens)
    : index_(index),
      view_(view),
      text_(text),
      file_(view.files.read(view.path)),
      surroundings_(surroundings_after(text, tokens)),
      here_{.in_library = view.path.in_library} {
  if (const Entity actor = first_named(in_scope(here_), surroundings_.actor);
      actor.kind == Role::Symbol && actor.symbol->is_actor())
    here_.actor = actor.symbol;
  for (const Local& local : surroundings_.locals) add_local(local);
}

void Names::add_local(const Local& local) {
  const Token& token = text_.tokens()[local.token];
  Entity& entity =
      locals_.emplace_back(Entity{.kind = Role::Local,
                                  .name = name_of(token, file_),
                                  .summary = local.type.empty() ? "" : fmt::format("{}: {}", token.text, local.type),
                                  .viewpoint = here_});
  ++here_.locals;
  const std::string text = local.type.empty() ? "var it = " + local.value : "var it: " + local.type;
  if (const syntax::Declaration* fragment = parse_into(fragments_, text)) {
    entity.type = fragment->type.get();
    entity.value = fragment->value.get();
  }
}

Entities Names::in_scope(const Viewpoint& viewpoint) const {
  Entities entities(locals_.rend() - static_cast<std::ptrdiff_t>(viewpoint.locals), locals_.rend());
  if (viewpoint.actor != nullptr)
    add_binders(viewpoint.actor->declaration->indices, Role::Field, viewpoint.actor, entities);
  const compile::Scopes scopes =
      index_.symbols().scopes_of({nullptr, viewpoint.in_library, viewpoint.actor, viewpoint.in_library});
  const auto add_resources = [&](bool built_in) {
    for (const syntax::OperatorDeclaration* resource : index_.resources()) {
      if (View::path_of(*resource->of.span.file).in_library == built_in)
        entities.push_back({.kind = Role::Resource, .name = resource->of, .of = resource->of.text});
    }
  };
  add_resources(false);
  for (const compile::Scope* scope : scopes) add_symbols(*scope, entities);
  add_resources(true);
  if (viewpoint.actor != nullptr) add_symbols(viewpoint.actor->behaviours, entities);
  for (const compile::Scope* scope : scopes) {
    for (const auto& [name, symbol] : *scope) {
      if (symbol->kind() == Declared::Enum)
        add_binders(symbol->declaration->indices, Role::EnumValue, symbol, entities);
    }
  }
  return entities;
}

// Through aliases, optional types and initial values, to a struct, a collection or a symbol that is no value. `paths`
// gets those on the way under which fields may be declared.
Entity Names::unfolded(Entity entity, std::vector<std::string>* paths) {
  while (--steps_left_ > 0) {
    if (paths != nullptr) std::ranges::move(std::exchange(entity.paths, {}), std::back_inserter(*paths));
    if (entity.type != nullptr && entity.type->kind == Shape::Optional) {
      entity.type = entity.type->element.get();
    } else if (entity.type != nullptr && entity.type->kind == Shape::Named) {
      if (paths != nullptr) paths->push_back(entity.type->first->text);
      entity = instance_of(meaning(*entity.type->first, entity.viewpoint));
    } else if (entity.type == nullptr && entity.value != nullptr && entity.value->kind != Form::Comprehension) {
      entity = meaning(*entity.value, entity.viewpoint);
    } else {
      return entity;
    }
  }
  return {};
}

// `field status.phase(p: Pod)` is the function "Pod.status.phase".
void Names::add_declared_fields(const std::vector<std::string>& paths, Entities& members) const {
  for (compile::Symbol* symbol : index_.symbols().all()) {
    const std::string& whole = symbol->name();
    const auto path =
        std::ranges::find_if(paths, [&](const std::string& each) { return whole.starts_with(each + '.'); });
    if (path == paths.end() || !syntax::Field{.path = whole.substr(whole.find('.') + 1)}.is_for_users()) continue;
    const std::string longer = whole.substr(0, whole.find('.', path->size() + 1));
    Entity entity = longer == whole ? entity_of(*symbol) : Entity{.kind = Role::Path, .summary = longer};
    entity.name.text = longer.substr(path->size() + 1);
    for (const std::string& each : paths) entity.paths.push_back(each + '.' + entity.name.text);
    members.push_back(std::move(entity));
  }
}

Entities Names::members_of_object(const Entity& object) const {
  Entities members;
  if (object.kind == Role::List) return {{Role::Method, {"len"}, nullptr, "len(): int"}};
  if (object.kind == Role::Object) {
    for (const syntax::Name& field : index_.fields_of_objects())
      members.push_back({.kind = Role::Field, .name = field, .of = object.of});
  }
  for (const syntax::OperatorDeclaration* resource : index_.resources()) {
    if (object.kind == Role::Field && resource->of.text == object.of && is_one_of(object.name.text, {"spec", "status"}))
      add_binders(object.name.text == "spec" ? resource->spec : resource->status, Role::Field, nullptr, members);
  }
  return members;
}

Entities Names::members_of(const Entity& owner) {
  std::vector<std::string> paths;
  const Entity entity = unfolded(owner, &paths);
  if (!entity.of.empty()) return members_of_object(entity);
  Entities members = entity.type != nullptr ? methods_of(entity) : Entities{};
  add_declared_fields(paths, members);
  if (entity.type != nullptr || (entity.kind != Role::Symbol && entity.kind != Role::Value)) return members;
  compile::Symbol& symbol = *entity.symbol;
  const bool is_a_value = entity.kind == Role::Value;
  if (symbol.kind() == Declared::Process) return members_of_process(symbol);
  if (symbol.kind() == (is_a_value ? Declared::Struct : Declared::Enum))
    add_binders(symbol.declaration->indices, is_a_value ? Role::Field : Role::EnumValue, &symbol, members);
  add_symbols(symbol.members, members);
  add_symbols(symbol.behaviours, members);
  return members;
}

// What no symbol declares is built in, and gives the like of its first argument: old(x), get(object), update(object).
Entity Names::result_of(const syntax::Expr& call, const Viewpoint& viewpoint) {
  const std::string& callee = call.operands[0]->text;
  const bool has_arguments = call.operands.size() > 1;
  if (has_arguments && (callee == "list" || callee == syntax::kObjectForm))
    return {.kind = callee == "list" ? Role::List : Role::Object, .of = call.operands[1]->text};
  Entity function = meaning(*call.operands[0], viewpoint);
  const bool is_built_in = function.kind == Role::Unknown && call.operands[0]->kind == Form::Name;
  return is_built_in && has_arguments ? meaning(*call.operands[1], viewpoint) : function;
}

// An element of an array. An instance of an actor or a process has the members of them all.
Entity Names::part_of(const Entity& whole) {
  Entity entity = unfolded(whole);
  if (entity.kind == Role::List) entity.kind = Role::Object;
  if (entity.type != nullptr) return {.type = entity.type->element.get(), .viewpoint = entity.viewpoint};
  if (entity.value != nullptr) return {.value = entity.value->operands[0].get(), .viewpoint = entity.viewpoint};
  return entity;
}

Entity Names::meaning(const syntax::Expr& expr, const Viewpoint& viewpoint) {
  if (--steps_left_ <= 0) return {};
  const auto operand = [&](size_t which) { return meaning(*expr.operands[which], viewpoint); };
  switch (expr.kind) {
    case Form::Name:
      if (expr.text == "request" && !surroundings_.reconciled.empty())
        return {.kind = Role::Object, .of = surroundings_.reconciled};
      return first_named(in_scope(viewpoint), expr.text);
    case Form::Member: return first_named(members_of(operand(0)), expr.text);
    case Form::Index: return part_of(operand(0));
    case Form::Call: return result_of(expr, viewpoint);
    case Form::If: return operand(expr.operands[1]->kind == Form::None ? 2 : 1);
    case Form::Struct: return instance_of(operand(0));
    case Form::Comprehension: return {.value = &expr, .viewpoint = viewpoint};
    default: return {};
  }
}

Entity Names::path_ending_at(size_t last) {
  if (last >= text_.tokens().size()) return {};
  const syntax::Declaration* fragment =
      parse_into(fragments_, "var it = " + text_.spelling(start_of_path(text_, last), last + 1));
  return fragment == nullptr ? Entity{} : meaning(*fragment->value, here_);
}

// For a token in `path == token`, `path = token` or `path in {..., token}`: the path.
Entity Names::compared_with(size_t token) {
  if (is_one_of(text_.spelling(token - 1), {"==", "!=", "="})) return path_ending_at(token - 2);
  const std::vector<size_t>& open = surroundings_.brackets;
  return !open.empty() && text_.spelling(open.back() - 1) == "in" ? path_ending_at(open.back() - 2) : Entity{};
}

// For a token that starts an item of `Struct{...}`. A block's brace stands apart from the word before it.
Entities Names::fields_of_literal(size_t token) {
  if (surroundings_.brackets.empty()) return {};
  const size_t brace = surroundings_.brackets.back();
  if (text_.spelling(brace) != "{" || !text_.is_word(brace - 1)) return {};
  const bool touches = end_column(text_.tokens()[brace - 1]) == text_.tokens()[brace].column;
  const bool is_label = text_.is_word(token) && text_.spelling(token + 1) == ":";
  const bool starts_item = token == brace + 1 || text_.spelling(token - 1) == ",";
  if (!touches || !(starts_item || is_label)) return {};
  const Entity type = path_ending_at(brace - 1);
  return type.kind == Role::Symbol && type.symbol->is_type() ? members_of(instance_of(type)) : Entities{};
}

// Those of the process that is declared nearest above.
Entities Names::steps_nearby() const {
  compile::Symbol* nearest = nullptr;
  const int line = surroundings_.brackets.empty() ? 0 : text_.tokens()[surroundings_.brackets.back()].line;
  for (compile::Symbol* symbol : index_.symbols().all()) {
    if (symbol->kind() == Declared::Process && symbol->span().line <= line && view_.is_own(*symbol->span().file) &&
        (nearest == nullptr || nearest->span().line < symbol->span().line))
      nearest = symbol;
  }
  Entities steps = nearest == nullptr ? Entities{} : members_of_process(*nearest);
  std::erase_if(steps, [](const Entity& entity) { return entity.kind != Role::Step; });
  return steps;
}

Entities Names::candidates_for(size_t token) {
  if (text_.spelling(token - 1) == ".") return members_of(path_ending_at(token - 2));
  if (text_.spelling(token - 1) == "goto") return steps_nearby();
  if (Entities fields = fields_of_literal(token); !fields.empty()) return fields;
  Entities entities = in_scope(here_);
  std::erase_if(entities, [](const Entity& entity) { return entity.name.text.find('.') != std::string::npos; });
  // Where the type is known, its values come first, and hide those of other enums.
  const Entity other = unfolded(compared_with(token));
  if (other.kind != Role::Value || other.symbol->kind() != Declared::Enum) return entities;
  std::erase_if(entities, [](const Entity& entity) { return entity.kind == Role::EnumValue; });
  Entities values = members_of(entity_of(*other.symbol));
  values.insert(values.end(), entities.begin(), entities.end());
  return values;
}

Entities Names::declared_at(const Token& token) const {
  for (compile::Symbol* symbol : index_.symbols().all()) {
    Entities entities = symbol->kind() == Declared::Process ? members_of_process(*symbol) : Entities{};
    entities.push_back(entity_of(*symbol));
    if (symbol->is_type())
      add_binders(symbol->declaration->indices, symbol->kind() == Declared::Enum ? Role::EnumValue : Role::Field,
                  symbol, entities);
    for (Entity& entity : those_named(std::move(entities), token.text)) {
      const Span& span = entity.name.span;
      if (span.line != token.line || span.column != token.column || !view_.is_own(*span.file)) continue;
      if (entity.kind == Role::Symbol && symbol->declaration->replaces)
        entity.name = original_of(*symbol->declaration, index_.program())->name;
      return {entity};
    }
  }
  return {};
}

Entities Names::meanings_of(size_t token) {
  if (!surroundings_.locals.empty() && surroundings_.locals.back().token == token) return {locals_.back()};
  if (Entities declared = declared_at(text_.tokens()[token]); !declared.empty()) return declared;
  Entities entities = those_named(candidates_for(token), text_.spelling(token));
  if (!entities.empty() && entities.front().kind != Role::EnumValue) return {entities.front()};
  std::erase_if(entities, [](const Entity& entity) { return entity.kind != Role::EnumValue; });
  return entities;
}

}  // namespace kr::editor
