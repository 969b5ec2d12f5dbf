// The commands that show the state where the walk stands.
#include "cli/prompt/commands.hpp"
#include "cli/prompt/layout.hpp"
#include "cli/prompt/resources.hpp"
#include "runs/explore/tables.hpp"

namespace kr::prompt {
namespace {

// Of a table that was not asked for by name.
constexpr size_t kMostRows = 64;

void add_tables(report::Page& page, const std::vector<explore::Rows>& tables, bool is_named,
                std::string_view indent = "") {
  for (const explore::Rows& table : tables) {
    if (&table != tables.data()) page.line("");
    add_table(page, table, indent, is_named ? SIZE_MAX : kMostRows);
  }
}

explore::Rows staleness(const std::vector<explore::Cache>& caches, bool with_fresh) {
  explore::Rows table{{"CACHE", "ENTRY", "BELIEVED", "ACTUAL"}};
  for (const explore::Cache& cache : caches) {
    for (const auto& cell : cache.stale) table.push_back({cache.name, cell[0], cell[1], cell[2]});
    if (with_fresh && cache.stale.empty()) table.push_back({cache.name, "(up to date)"});
  }
  return table;
}

}  // namespace

void get_resources(Session& session, const std::string& kind) {
  const Stage& stage = *session.stage;
  const std::string wanted = kind == "all" ? "" : kind;
  if (stage.subject.has_manifests) {
    const std::vector<explore::Rows> tables = resource_tables(*stage.design, wanted);
    if (tables.empty()) session.page.line("No resources found.");
    add_tables(session.page, tables, !wanted.empty());
    session.page.section("Scope limits", stage.subject.limits);
  } else {
    show_state(session, wanted);
  }
  const explore::Rows stale = staleness(explore::caches_in(stage.stepper()), false);
  if (!wanted.empty() || stale.size() == 1) return;
  session.page.line("");
  add_table(session.page, stale, "", kMostRows);
}

void show_state(Session& session, const std::string& prefix) {
  const Stage& stage = *session.stage;
  std::vector<explore::Rows> tables = explore::variable_tables(stage.stepper(), prefix);
  if (tables.empty() && !prefix.empty()) {
    const explore::Words names = explore::variable_names(stage.stepper());
    refuse("unknown-name", fmt::format("no variable's name begins with '{}'", prefix), {},
           suggest_or_list(prefix, {names.begin(), names.end()}, "variables"));
  }
  explore::Rows processes = explore::process_table(stage.stepper());
  if (prefix.empty() && processes.size() > 1) tables.push_back(std::move(processes));
  add_tables(session.page, tables, !prefix.empty());
}

void show_caches(Session& session, const std::string& part) {
  std::vector<explore::Cache> caches = explore::caches_in(session.stage->stepper());
  if (caches.empty()) return session.page.line("The model has no cache of anything that changes.");
  if (part.empty()) return add_table(session.page, staleness(caches, true));
  std::erase_if(caches, [&](const explore::Cache& cache) { return cache.name.find(part) == std::string::npos; });
  if (caches.empty())
    refuse("unknown-name", fmt::format("no cache has '{}' in its name", part), {}, "'caches' lists them");
  for (const explore::Cache& cache : caches) {
    session.page.line("{} is {}:", cache.name, cache.stale.empty() ? "up to date" : "stale");
    add_tables(session.page, cache_tables(session.stage->stepper(), cache), true, "  ");
  }
}

void print_value(Session& session, const std::string& expression) {
  const Stage& stage = *session.stage;
  for (const std::string& value : value_of(*stage.design, stage.names, expression)) session.page.line("{}", value);
}

}  // namespace kr::prompt
