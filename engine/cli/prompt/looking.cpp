// The commands that show the state where the walk stands.
#include "base/text.hpp"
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

bool mentions(const std::string& text, const std::string& name) {
  const auto is_part = [&](size_t at) {
    return at < text.size() && (explore::is_word_letter(text[at]) || text[at] == '-');
  };
  for (size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    if (!is_part(at - 1) && !is_part(at + name.size())) return true;
  }
  return false;
}

void add_descriptions(Session& session, const Selection& selection, bool as_yaml) {
  Stage& stage = *session.stage;
  const std::vector<Description> all = descriptions(*stage.design, selection);
  if (all.empty()) return session.page.line("No resources found.");
  const trace::Timeline timeline = stage.walk.timeline(stage.walk.place());
  for (const auto& [title, name, fields] : all) {
    if (&title != &all[0].title) session.page.line("{}", as_yaml ? "---" : "");
    session.page.line("{}{}", as_yaml ? "# " : "", title);
    if (as_yaml) {
      for (const auto& field : fields) session.page.line("{}: {}", field[0], field[1]);
      continue;
    }
    add_table(session.page, fields, "  ");
    explore::Rows events;
    for (size_t at = 0; at < timeline.steps.size(); ++at) {
      const trace::Step& step = timeline.steps[at];
      if (mentions(step.actor + ' ' + step.text, name))
        events.push_back({std::to_string(at + 1), '+' + format_duration(step.time), step.actor, step.text});
    }
    if (!events.empty()) session.page.line("  Events:");
    add_table(session.page, events, "    ");
  }
}

}  // namespace

void get_resources(Session& session, const std::string& words) {
  const Stage& stage = *session.stage;
  const bool is_everything = words.empty() || words == "all";
  if (stage.subject.has_manifests) {
    const Selection selection = read_selection(stage.design->fields(), words);
    if (selection.output == Selection::Output::Whole) return add_descriptions(session, selection, true);
    const std::vector<explore::Rows> tables = resource_tables(*stage.design, selection);
    if (tables.empty()) session.page.line("No resources found.");
    add_tables(session.page, tables, !selection.is_everything);
    session.page.section("Scope limits", stage.subject.limits);
  } else {
    show_state(session, is_everything ? "" : words);
  }
  const explore::Rows stale = staleness(explore::caches_in(stage.stepper()), false);
  if (!is_everything || stale.size() == 1) return;
  session.page.line("");
  add_table(session.page, stale, "", kMostRows);
}

void describe_resources(Session& session, const std::string& words) {
  const Stage& stage = *session.stage;
  if (!stage.subject.has_manifests) return show_state(session, words);
  // A name alone is looked for in every kind.
  const syntax::Fields& fields = stage.design->fields();
  const bool is_a_name = words.find_first_of("/ ,") == std::string::npos && words != "all" &&
                         find_kind(explore::kinds_in(fields), words) == nullptr;
  add_descriptions(session, read_selection(fields, is_a_name ? "all " + words : words), false);
}

void as_kubectl(Session& session, const std::string& words) {
  std::vector<std::string> rest = words_of(words);
  const auto verb =
      std::ranges::find_if(rest, [](const std::string& word) { return word == "get" || word == "describe"; });
  if (verb == rest.end()) {
    refuse("usage", "kubectl only looks here, with get and describe", {},
           "to change the cluster, start explore with --event, as in --event drain:node-a, and 'step' to it");
  }
  const auto run = *verb == "get" ? get_resources : describe_resources;
  rest.erase(verb);
  run(session, join(rest, " "));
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
  std::vector<std::string> values;
  in_right_spelling(session, expression, "",
                    [&](const std::string& text) { values = value_of(*stage.design, stage.names, text); });
  for (const std::string& value : values) session.page.line("{}", value);
}

}  // namespace kr::prompt
