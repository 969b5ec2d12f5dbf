#include "kube/objects/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kube/yaml/field.hpp"
#include "language/syntax/lexer.hpp"
#include "language/syntax/program.hpp"

namespace kr::kube {
namespace {

struct Declared {
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::int64_t usual = 0;
};

// Those that are declared as `param NAME: LEAST..MOST = USUAL`, with plain numbers.
std::map<std::string, Declared> counts_declared_in(const Files& files) {
  const Path path{"models/cluster.kr", true};
  if (!files.exists(path)) return {};
  const auto is_number = [](const syntax::ExprPtr& expr) { return expr && expr->kind == syntax::Expr::Kind::Integer; };
  const syntax::Program program = syntax::load_program({path}, files);
  std::map<std::string, Declared> counts;
  for (const syntax::Declaration& each : program.files.back().declarations) {
    if (each.kind == syntax::Declaration::Kind::Param && each.type && is_number(each.type->first) &&
        is_number(each.type->last) && is_number(each.value)) {
      counts[each.name.text] = {each.type->first->number, each.type->last->number, each.value->number};
    }
  }
  return counts;
}

std::map<std::string, std::string> models_and_properties(const Files& files) {
  std::map<std::string, std::string> texts;
  for (const char* folder : {"models", "properties"}) {
    for (const Path& path : files.list({folder, true})) {
      const std::string name = path.name.string();
      if (!name.starts_with("models/scenarios/") && name.ends_with(".kr")) texts[name] = files.read(path)->text;
    }
  }
  return texts;
}

}  // namespace

Scope read_scope(const Settings& settings, const Files& files) {
  static const std::map<std::string, Declared> built_in = counts_declared_in(Files());
  std::map<std::string, Declared> declared = has_built_in_library(files) ? built_in : counts_declared_in(files);
  declared.insert(built_in.begin(), built_in.end());
  const auto value_of = [&](const std::string& name) {
    const auto [least, most, usual] = declared.at(name);
    const auto setting = settings.find(name);
    if (setting == settings.end()) return usual;
    const std::optional<std::int64_t> count = parse_integer(setting->second.text);
    if (!count || *count < least || *count > most) {
      refuse("bad-value", fmt::format("{} must be from {} to {}, not '{}'", name, least, most, setting->second.text),
             setting->second.span);
    }
    return *count;
  };
  return {.pods_per_job = static_cast<size_t>(settings.contains("pods_per_job") ? value_of("pods_per_job") : 0),
          .jobs_per_cronjob = static_cast<size_t>(value_of("jobs_per_cronjob")),
          .jobs_per_cronjob_is_set = settings.contains("jobs_per_cronjob"),
          .max_replicas = value_of("max_replicas"),
          .new_nodes_per_group = value_of("new_nodes_per_group")};
}

void refuse_if_in_scope(const std::string& parameter) {
  constexpr std::array kInScope{"pods_per_job", "jobs_per_cronjob", "max_replicas", "new_nodes_per_group",
                                "max_needless_replicas"};
  if (std::ranges::count(kInScope, parameter) == 0) return;
  refuse("unsolvable",
         fmt::format("cannot solve for '{}': it decides how many pods, Jobs or nodes the model has", parameter), {},
         fmt::format("check each of its values with --set {}=VALUE", parameter));
}

OwnModels survey_models(const std::vector<Path>& models, const Files& files) {
  OwnModels found;
  if (models.empty()) return found;
  for (const syntax::File& file : syntax::load_program(models, files).files) {
    found.use_the_cluster |= file.in_library && std::ranges::count(file.declarations, syntax::Declaration::Kind::Input,
                                                                   &syntax::Declaration::kind) > 0;
    if (file.in_library) continue;
    found.change_the_library |= std::ranges::any_of(file.declarations, &syntax::Declaration::replaces);
    syntax::Lexer lexer(syntax::text_of(file.source), {file.source});
    for (syntax::Token token = lexer.next(); token.kind != syntax::Token::Kind::End; token = lexer.next())
      found.use_custom_resources |= token.text == "Custom" || token.text == "custom" || token.text == "customs";
  }
  return found;
}

bool has_built_in_library(const Files& files) {
  return !files.has_library_from_disk() || models_and_properties(files) == models_and_properties(Files());
}

}  // namespace kr::kube
