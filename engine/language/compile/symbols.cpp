#include "language/compile/symbols.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace kr::compile {
namespace {

void add_to(Scope& scope, Symbol& symbol) {
  const auto [entry, fresh] = scope.emplace(symbol.name(), &symbol);
  if (!fresh) refuse_duplicate(symbol.declaration->name, entry->second->span());
}

bool amends(const syntax::Declaration& declaration) {
  return declaration.kind == Declared::Extend || declaration.replaces;
}

std::vector<const syntax::File*> files_of(const syntax::Program& program) {
  std::vector<const syntax::File*> files;
  if (program.base != nullptr) files = files_of(*program.base);
  for (const syntax::File& file : program.files) files.push_back(&file);
  return files;
}

// Of two with one name, that of the earlier scope.
Scope those_in(const Scopes& scopes, const std::function<bool(const Symbol&)>& is_wanted) {
  Scope found;
  for (const Scope* scope : scopes) {
    std::ranges::copy_if(*scope, std::inserter(found, found.end()),
                         [&](const auto& entry) { return is_wanted(*entry.second); });
  }
  return found;
}

}  // namespace

std::vector<std::string> names_in(const Scope& scope) {
  std::vector<std::string> names;
  for (const auto& [name, symbol] : scope) names.push_back(name);
  return names;
}

void refuse_duplicate(const syntax::Name& name, const Span& first) {
  refuse("duplicate-name", fmt::format("'{}' is declared twice", name.text), name.span,
         fmt::format("the first is at {}:{}", first.file->name, first.line));
}

Symbols::Symbols(const syntax::Program& program) {
  for (const bool amending : {false, true}) {
    for (const syntax::File* file : files_of(program)) {
      for (const syntax::Declaration& declaration : file->declarations) {
        if (declaration.kind == Declared::Import || amends(declaration) != amending) continue;
        amending ? amend(declaration, file->in_library) : declare(declaration, file->in_library);
      }
    }
  }
  for (Symbol& symbol : symbols_) {
    if (symbol.actor != nullptr || (symbol.is_property() && properties_.at(symbol.name()) != &symbol)) continue;
    all_.push_back(&symbol);
    all_.insert(all_.end(), symbol.in_order.begin(), symbol.in_order.end());
  }
}

void Symbols::declare(const syntax::Declaration& declaration, bool in_library) {
  Symbol& symbol = symbols_.emplace_back(Symbol{&declaration, in_library});
  if (symbol.is_property()) {
    // The user's hides the library's, so that a new one there breaks no model.
    const auto [entry, fresh] = properties_.emplace(symbol.name(), &symbol);
    if (!fresh && entry->second->in_library == in_library) refuse_duplicate(declaration.name, entry->second->span());
    if (!in_library) entry->second = &symbol;
  } else if (symbol.kind() == Declared::Restarts) {
    if (restarts_ != nullptr) refuse_duplicate({"restarts when", symbol.span()}, restarts_->span());
    restarts_ = &symbol;
  } else if (!symbol.name().empty()) {
    add_to(in_library ? library_ : user_, symbol);
  }
  add_members(symbol, declaration, in_library);
}

void Symbols::add_members(Symbol& actor, const syntax::Declaration& from, bool in_library) {
  for (const syntax::Declaration& member : from.members) {
    if (member.durable && actor.kind() == Declared::Environment) {
      refuse("type", "an environment never restarts, so its variables cannot be durable", member.name.span);
    }
    Symbol& symbol = symbols_.emplace_back(Symbol{&member, in_library, &actor});
    const bool behaves = member.kind == Declared::Action || member.kind == Declared::Process;
    add_to(behaves ? actor.behaviours : actor.members, symbol);
    actor.in_order.push_back(&symbol);
  }
}

void Symbols::amend(const syntax::Declaration& declaration, bool in_library) {
  const bool extends = declaration.kind == Declared::Extend;
  const syntax::Name& target = extends ? declaration.name : declaration.replaces_in;
  const Scopes visible = scopes_of({&declaration, in_library});
  const auto is_function = [](const Symbol& symbol) { return symbol.kind() == Declared::Func; };
  if (target.text.empty()) return replace(those_in(visible, is_function), "function", declaration, in_library);

  const Scope actors = those_in(visible, &Symbol::is_actor);
  if (!actors.contains(target.text)) {
    refuse("unknown-name", fmt::format("there is no controller or environment named '{}'", target.text), target.span,
           actors.empty() ? "is import \"kubernetes\" missing?"
                          : suggest_or_list(target.text, names_in(actors), "actors"));
  }
  Symbol& actor = *actors.at(target.text);
  if (extends) return add_members(actor, declaration, in_library);
  if (declaration.kind == Declared::Func)
    return replace(those_in({&actor.members}, is_function), "function", declaration, in_library);
  replace(actor.behaviours, "action or process", declaration, in_library);
}

void Symbols::replace(const Scope& candidates, const std::string& what, const syntax::Declaration& by,
                      bool in_library) {
  const syntax::Name& name = by.name;
  if (!candidates.contains(name.text)) {
    const std::string lacks = by.replaces_in.text.empty() ? "there is" : by.replaces_in.text + " has";
    refuse("unknown-name", fmt::format("{} no {} named '{}'", lacks, what, name.text), name.span,
           suggest_or_list(name.text, names_in(candidates),
                           by.kind == Declared::Func ? "functions" : "actions and processes"));
  }
  Symbol& original = *candidates.at(name.text);
  if (const auto [first, fresh] = replaced_.emplace(&original, name.span); !fresh)
    refuse_duplicate(name, first->second);
  original.declaration = &by;
  original.in_library = in_library;
}

Scopes Symbols::scopes_of(const Symbol& user) const {
  Scopes scopes;
  if (user.actor != nullptr) scopes.push_back(&user.actor->members);
  if (!user.in_library) scopes.push_back(&user_);
  scopes.push_back(&library_);
  return scopes;
}

Symbol* Symbols::find(const std::string& name, const Symbol& user) const {
  // Code that has been moved into an actor marks the names that the actor's members must not hide.
  if (name.starts_with('.')) return user_.at(name.substr(1));
  for (const Scope* scope : scopes_of(user)) {
    const auto found = scope->find(name);
    if (found != scope->end() && (found->second->is_known_to_library || !user.in_library)) return found->second;
  }
  return nullptr;
}

}  // namespace kr::compile
