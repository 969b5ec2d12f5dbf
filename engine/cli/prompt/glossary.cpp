#include "cli/prompt/glossary.hpp"

#include "base/text.hpp"
#include "cli/prompt/layout.hpp"
#include "runs/explore/kinds.hpp"
#include "runs/explore/spelling.hpp"

namespace kr::prompt {
namespace {

using Declared = syntax::Declaration::Kind;

std::string signature_of(const syntax::Declaration& declaration) {
  std::vector<std::string> parts;
  for (const auto& [name, type] :
       declaration.kind == Declared::Func ? declaration.step.parameters : declaration.indices)
    parts.push_back(name.text + (type ? ": " + explore::spell(*type) : ""));
  std::string text = declaration.name.text;
  if (declaration.kind == Declared::Func) text += fmt::format("({})", join(parts));
  if (declaration.kind == Declared::Struct || declaration.kind == Declared::Enum)
    text += fmt::format(" {{ {} }}", join(parts));
  if (declaration.type)
    text += (declaration.kind == Declared::Alias ? " = " : ": ") + explore::spell(*declaration.type);
  return text;
}

// "App (Deployment, StatefulSet)"
std::string title_of(const syntax::Fields& fields, const std::string& owner) {
  std::vector<std::string> narrower;
  for (const explore::Kind& kind : explore::kinds_in(fields)) {
    if (kind.type != owner && fields.sorts.lineage(kind.sort).back()->name() == owner) narrower.push_back(kind.type);
  }
  return narrower.empty() ? owner : fmt::format("{} ({})", owner, join(narrower));
}

void add_paths(report::Page& page, const syntax::Fields& fields) {
  constexpr size_t kWidth = 116;
  std::string owner;
  std::string line;
  for (const explore::FieldEntry& entry : explore::entries_for(fields)) {
    const bool is_new = entry.owner != std::exchange(owner, entry.owner);
    if (!line.empty() && (is_new || line.size() + entry.path.size() > kWidth)) page.line("{}", std::exchange(line, ""));
    if (line.empty()) line = is_new ? fmt::format("  {}:", title_of(fields, owner)) : "     ";
    line += "  " + entry.path;
  }
  page.line("{}", line);
}

void add_fields(report::Page& page, const std::vector<explore::FieldEntry>& entries) {
  explore::Rows table;
  for (const explore::FieldEntry& entry : entries)
    table.push_back({entry.owner + '.' + entry.path, entry.type, entry.comment});
  if (table.empty()) return page.line("The model declares no field.");
  add_table(page, table, "  ");
}

// Those that the library picks out, and the user's own functions that give a value.
explore::Rows helpers_in(const syntax::Fields& fields) {
  explore::Rows table;
  for (const syntax::Field& field : fields.all()) {
    if (field.path != "prompt.helpers" || !field.function->home.in_library) continue;
    for (const syntax::Sentence* sentence : explore::sentences_of(&field))
      table.push_back({explore::spell(*sentence->front().value), sentence->back().text.substr(2)});
  }
  for (const syntax::Entity* entity : fields.sorts.all()) {
    const syntax::Declaration& declaration = *entity->declaration;
    if (!entity->home.in_library && entity->is(Declared::Func) && declaration.type &&
        !syntax::field_path(entity->name()))
      table.push_back({signature_of(declaration), declaration.comment});
  }
  return table;
}

}  // namespace

void add_glossary(Session& session) {
  report::Page& page = session.page;
  const syntax::Fields& fields = session.stage->design->fields();
  page.line("Conditions");
  page.line("  forall x: TYPE {{ c }}, and likewise exists, count and sum;  a implies b;  && || !  == != < <= > >=");
  page.line("  x in {{a, b}};  none;  old(e), before the last step;  in liveness, eventually c and a leadsto b");
  if (!fields.all().empty()) {
    page.line("Fields, as in forall p: Pod {{ p.status.phase != Failed }}, or after a name that 'get' shows");
    add_paths(page, fields);
  }
  if (const explore::Rows helpers = helpers_in(fields); !helpers.empty()) {
    page.line("Helpers");
    add_table(page, helpers, "  ");
  }
}

bool add_entry(Session& session, const std::string& word) {
  const syntax::Fields& fields = session.stage->design->fields();
  const std::vector<explore::Kind> kinds = explore::kinds_in(fields);
  const explore::Kind* kind = find_kind(kinds, word);
  const syntax::Sort sort = kind != nullptr ? kind->sort : fields.type_named(word);
  if (word == "fields") {
    add_fields(session.page, explore::entries_for(fields));
  } else if (word == "helpers") {
    add_table(session.page, helpers_in(fields), "  ");
  } else if (!fields.of(sort).empty()) {
    add_fields(session.page, explore::entries_for(fields.of(sort)));
  } else if (sort.named != nullptr) {
    session.page.line("{}", signature_of(*sort.named->declaration));
    if (!sort.named->declaration->comment.empty()) session.page.line("{}", sort.named->declaration->comment);
  } else {
    return false;
  }
  return true;
}

}  // namespace kr::prompt
