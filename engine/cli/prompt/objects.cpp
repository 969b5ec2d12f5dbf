#include "cli/prompt/objects.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "runs/explore/spelling.hpp"
#include "runs/explore/survey.hpp"

namespace kr::prompt {
namespace {

struct Table {
  std::string type;
  std::string input;
  std::string column = "name";
};

std::string full_name(const Origin& object) {
  return fmt::format("{}/{}/{}", object.kind, object.name_space, object.name);
}

// A name that is unique is tested as a name, which stays right when the manifests change. Namesakes need their places.
void name_rows(const Table& table, const explore::Rows& rows, const std::vector<Origin>& origins,
               explore::Names& names) {
  std::map<std::string, std::vector<size_t>> meanings;
  for (size_t row = 0; row < rows.size(); ++row) {
    const Origin& origin = origins[row];
    meanings[rows[row][0]].push_back(row);
    if (origin.name.empty()) continue;
    for (const std::string& name :
         {origin.kind + '/' + origin.name, origin.name_space + '/' + origin.name, full_name(origin)})
      meanings[name].push_back(row);
  }
  for (const auto& entry : meanings) {
    const std::string& name = entry.first;
    explore::Words objects;
    std::vector<std::string> places;
    for (const size_t row : entry.second) {
      objects.insert(full_name(origins[row]));
      places.push_back(rows[row][1]);
    }
    if (objects.size() > 1) {
      names.add_ambiguous(name, table.type, {objects.begin(), objects.end()});
      continue;
    }
    names.add(
        name, table.type,
        [&](const std::string& variable) {
          if (name != rows[entry.second[0]][0]) return fmt::format("{} in {{{}}}", variable, join(places));
          return fmt::format("{}[{}].{} == {}", table.input, variable, table.column, explore::string_literal(name));
        },
        origins[entry.second[0]].kind);
  }
}

}  // namespace

void name_objects(explore::Design& design, explore::Names& names) {
  const std::vector<Table> tables{{"Workload", "workloads"},
                                  {"App", "apps"},
                                  {"CronJob", "cron_jobs"},
                                  {"Budget", "budgets"},
                                  {"Custom", "customs"}};
  for (const Table& table : tables) {
    const std::string row = table.input + "[each].";
    const auto [rows, origins] =
        explore::survey(design, {"each: " + table.type, "true", {row + "name", "each"}, row + "origin"});
    name_rows(table, rows, origins, names);
  }
  // A Job that a CronJob or a controller makes has a name of its own.
  auto [rows, origins] = explore::survey(design, {"each: Job",
                                                  "workloads[each].owner_name != workloads[each].name",
                                                  {"workloads[each].owner_name", "each"},
                                                  "workloads[each].origin"});
  for (size_t row = 0; row < rows.size(); ++row) {
    origins[row].kind = "Job";
    origins[row].name = rows[row][0];
  }
  name_rows({"Workload", "workloads", "owner_name"}, rows, origins, names);
}

}  // namespace kr::prompt
