#include "kube/scenario/subject.hpp"

#include <fmt/core.h>

#include <numeric>

#include "base/text.hpp"
#include "kube/objects/doubts/doubts.hpp"
#include "kube/objects/faults.hpp"
#include "kube/objects/manifests.hpp"
#include "kube/objects/scalers/groups.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/validation/validation_formats.hpp"
#include "kube/scenario/recipe.hpp"
#include "kube/scenario/targets.hpp"
#include "kube/tables/inputs.hpp"

namespace kr::kube {
namespace {

std::vector<Variant> chosen_variants(const Request& request, const std::optional<Scenario>& scenario) {
  if (!scenario) {
    if (request.variant) refuse("unusable-option", "--variant needs a scenario, and no target is one");
    return {Variant{}};
  }
  if (!request.variant) return request.every_variant ? scenario->variants : std::vector{scenario->variants.front()};
  std::vector<std::string> names;
  for (const Variant& variant : scenario->variants) {
    if (variant.name.empty()) continue;
    if (variant.name == *request.variant) return {variant};
    names.push_back(variant.name);
  }
  refuse("unknown-variant", fmt::format("the scenario {} has no variant '{}'", scenario->name, *request.variant), {},
         suggest_or_list(*request.variant, names, "variants"));
}

[[noreturn]] void refuse_without_manifests(std::string_view what, const Span& span) {
  refuse("unusable-option", fmt::format("{} needs manifests, and there are only .kr models", what), span,
         "add the manifests, import \"kubernetes\" in the model, or set its own parameters with --set");
}

// Options replace the scenario's whole list.
std::vector<Setting> chosen_list(const std::vector<std::string>& given, const Field& in_scenario) {
  std::vector<Setting> chosen;
  chosen.reserve(given.size());
  for (const std::string& text : given) chosen.push_back({text});
  if (!chosen.empty()) return chosen;
  for (const Field& item : in_scenario.items()) chosen.push_back({item.text(), item.span()});
  return chosen;
}

std::vector<Event> chosen_events(const Request& request, const Variant& variant, Sources& sources) {
  const std::optional<Scenario>& scenario = sources.scenario();
  std::vector<Event> events;
  for (const Setting& chosen : chosen_list(request.events, variant.events)) {
    Event& event = events.emplace_back(read_event(chosen));
    if (event.file.empty()) continue;
    const Path path = scenario && request.events.empty() ? scenario->file.sibling(event.file) : Path{event.file};
    event.documents = event.prunes
                          ? sources.manifests_of({path, event.span}, request.synced_values.value_or(request.values))
                          : sources.take_for_event({path, event.span});
  }
  return events;
}

NodeChoice chosen_nodes(const Request& request, const Variant& variant, Sources& sources, bool has_manifests) {
  constexpr std::int64_t kMostMadeUp = 1000;
  if (!request.nodes && !variant.nodes) return {};
  const Setting chosen = request.nodes ? Setting{*request.nodes} : Setting{variant.nodes.text(), variant.nodes.span()};
  if (!has_manifests) refuse_without_manifests("a choice of nodes", chosen.span);
  if (const std::optional<std::int64_t> count = parse_integer(chosen.text)) {
    if (*count < 1 || *count > kMostMadeUp) {
      refuse("bad-value", fmt::format("the number of nodes must be from 1 to {}, not {}", kMostMadeUp, *count),
             chosen.span);
    }
    return {.count = *count, .span = chosen.span};
  }
  const std::optional<Scenario>& scenario = sources.scenario();
  const Path path = scenario && !request.nodes ? scenario->file.sibling(chosen.text) : Path{chosen.text};
  return {.documents = sources.take_for_event({path, chosen.span}), .span = chosen.span};
}

std::optional<std::int64_t> chosen_release(std::string_view option, const std::optional<std::string>& given,
                                           const Field& in_scenario, bool has_manifests) {
  if (!given && !in_scenario) return {};
  const std::string what = given ? std::string(option) : in_scenario.path();
  const Span span = given ? Span{} : in_scenario.span();
  if (!has_manifests) refuse_without_manifests(what, span);
  return require_release(given ? *given : in_scenario.text(), what, span);
}

// The wait for the apps counts on the library's own steps to end it. With others in their place it might last for good,
// and the check would pass without its events.
std::string chosen_start(const Request& request, const Variant& variant, const Subject& subject, bool has_events,
                         const OwnModels& models) {
  if (!request.start && !variant.start) return has_events && !models.change_the_library ? kSettledStart : kEmptyStart;
  const Setting chosen = request.start ? Setting{*request.start} : Setting{variant.start.text(), variant.start.span()};
  if (!subject.has_manifests && chosen.text == kSettledStart) refuse_without_manifests("a settled start", chosen.span);
  return chosen.text;
}

std::optional<std::string> chosen_namespace(const Request& request, const Variant& variant) {
  if (!request.name_space && !variant.name_space) return {};
  const Setting chosen =
      request.name_space ? Setting{*request.name_space} : Setting{variant.name_space.text(), variant.name_space.span()};
  if (const TextFormat& format = *format_named("dnsLabel"); !format.accepts(chosen.text))
    refuse("bad-value", fmt::format("'{}' is not the name of a namespace", chosen.text), chosen.span,
           std::string(format.rule));
  return chosen.text;
}

bool asks_for(const std::string& property, const Subject& subject) {
  return std::ranges::count(subject.properties, property) > 0 ||
         std::ranges::count(subject.expectations, property, &Expectation::property) > 0;
}

// Services cost nothing unless something looks at them.
void choose_services(const Request& request, Subject& subject, Choices& choices) {
  const std::string routing = "requests_reach_live_pods";
  const auto varies = [&](const char* parameter) { return std::ranges::count(request.varied, parameter) > 0; };
  if (subject.properties.empty() && (varies("pre_stop_sleep") || varies("proxy_lag"))) subject.properties = {routing};
  if (asks_for(routing, subject)) {
    for (Settings* settings : {&subject.settings, &choices.settings})
      settings->emplace("follows_endpoints", Setting{"true"});
  }
  choices.follows_services = choices.has_models || subject.settings.contains("follows_endpoints") ||
                             asks_for("services_stay_available", subject);
  if (const auto least = subject.settings.find(kMinServiceReplicas); least != subject.settings.end())
    choices.min_service_replicas = parse_integer(least->second.text).value_or(0);
  choices.pre_stop_sleep_is_set = varies("pre_stop_sleep") || subject.settings.contains("pre_stop_sleep");
}

void add_implied_settings(const Request& request, const Variant& variant, Subject& subject) {
  const auto add_patch = [&](const char* parameter, const std::optional<std::string>& given, const Field& in_scenario) {
    if (const std::optional<std::int64_t> patch = parse_patch(given.value_or(in_scenario.text())))
      subject.settings.emplace(parameter, Setting{std::to_string(*patch)});
  };
  add_patch("kubernetes_patch", request.kubernetes, variant.kubernetes);
  add_patch("autoscaler_patch", request.autoscaler, variant.autoscaler);
  // It multiplies the states, and no other property of the library tells.
  if (!subject.models.empty() || asks_for("pod_creation_rate", subject))
    subject.settings.emplace("daemons_back_off", Setting{"true"});
}

// A DaemonSet's pods multiply the states, and neither keep a node nor mind its going.
bool asks_only_about_nodes(const Subject& subject) {
  return !subject.properties.empty() && std::ranges::all_of(subject.properties, [](const std::string& name) {
    return name == "no_pod_on_deleted_node" || name == "can_scale_down" || name == "pods_terminate_gracefully";
  });
}

ChartOptions chart_options_of(const Request& request) {
  const std::int64_t kubernetes =
      chosen_release("--kubernetes", request.kubernetes, {}, true).value_or(kDefaultRelease);
  return {request.values, request.release.value_or("release-name"),
          chosen_namespace(request, {}).value_or(kDefaultNamespace),
          fmt::format("{}.{}", format_release(kubernetes), parse_patch(request.kubernetes.value_or("")).value_or(0))};
}

Variant without_its_question(Variant variant) {
  variant.events = variant.faults = variant.start = {};
  variant.properties.clear();
  variant.expectations.clear();
  return variant;
}

Recipe recipe_of(const Request& request, Sources sources, const Variant& variant, const Files& files) {
  sources.add_variant(variant);
  if (!sources.has_a_chart() && (!request.values.empty() || request.release))
    refuse("unusable-option", "--values and --release need a Helm chart, and no target is one");
  const std::vector<Setting> faults = chosen_list(request.faults, variant.faults);
  const std::vector<Event> events = chosen_events(request, variant, sources);
  const OwnModels models = survey_models(sources.models(), files);
  const std::shared_ptr<const OperatorModel> operators = operator_model_of(sources.models(), files);
  const bool has_manifests = !sources.manifests().empty() || models.use_the_cluster || operators;
  const NodeChoice nodes = chosen_nodes(request, variant, sources, has_manifests);
  const std::vector<Setting> workloads = chosen_list(request.workloads, variant.workloads);
  Subject subject{.scenario = sources.scenario() ? sources.scenario()->name : "",
                  .variant = variant.name,
                  .description = variant.description,
                  .has_manifests = has_manifests,
                  .models = sources.models(),
                  .settings = request.settings,
                  .properties = request.properties.empty() ? variant.properties : request.properties,
                  .expectations = variant.expectations,
                  .waivers = chosen_list({}, variant.waive),
                  .ignored = sources.ignored()};
  if (!subject.has_manifests && subject.models.empty()) {
    refuse_nothing_to_check("there are no manifests and no models", {.ignored = subject.ignored});
  }
  if (!subject.has_manifests && !faults.empty()) refuse_without_manifests("a fault", faults.front().span);
  if (!subject.has_manifests && !events.empty()) refuse_without_manifests("an event", events.front().span);
  if (!subject.has_manifests && !workloads.empty())
    refuse_without_manifests("a choice of workloads", workloads.front().span);
  subject.start = chosen_start(request, variant, subject, !events.empty(), models);
  // Inserting keeps what is there, so the strongest source goes first.
  subject.settings.insert(variant.settings.begin(), variant.settings.end());
  const bool has_model = request.expects_model || !subject.models.empty();
  Choices choices{chosen_release("--kubernetes", request.kubernetes, variant.kubernetes, subject.has_manifests),
                  chosen_release("--autoscaler", request.autoscaler, variant.autoscaler, subject.has_manifests),
                  subject.settings,
                  read_faults(faults),
                  events,
                  has_model,
                  nodes.documents};
  if (!subject.has_manifests) return {.base = std::move(subject)};
  if (has_model && !operators) subject.settings.emplace("detailed_pods", Setting{"true"});
  if (operators && !subject.properties.empty() && !asks_for("ends_the_same", subject))
    subject.settings.emplace("compares_ends", Setting{"false"});
  add_implied_settings(request, variant, subject);
  choose_services(request, subject, choices);
  std::ranges::for_each(request.varied, refuse_if_in_scope);
  // To merge steps at the prompt is to ask for the model that `check` searches, whose traces then fit.
  choices.records_all = !subject.models.empty() || (has_model && subject.settings.at("detailed_pods").text == "true");
  choices.has_model_files = !subject.models.empty();
  choices.starts_settled = subject.start == kSettledStart;
  choices.models_custom_resources = models.use_custom_resources;
  choices.name_space = chosen_namespace(request, variant);
  choices.acceptances = chosen_list({}, variant.ignore);
  for (const std::string& text : request.acceptances) choices.acceptances.push_back({text});
  std::ranges::for_each(choices.acceptances, check_acceptance);
  choices.is_self_contained = request.is_self_contained || variant.is_self_contained;
  choices.scope = read_scope(subject.settings, files);
  // A controller or a property of the user's may tie any workload to any other.
  const bool is_separable = !has_model && has_built_in_library(files);
  subject.may_be_sliced = is_separable && request.splits;
  choices.follows_daemon_sets = (subject.may_be_sliced && request.varied.empty() && !asks_only_about_nodes(subject)) ||
                                (choices.follows_services && !has_model);
  return {std::move(subject), sources.manifests(), std::move(choices), nodes, workloads, is_separable, operators};
}

}  // namespace

std::vector<Recipe> read_recipes(const Request& request, const Files& files) {
  DocumentCache cache(files);
  return read_recipes(request, cache);
}

std::vector<Recipe> read_recipes(const Request& request, DocumentCache& cache) {
  Sources sources(cache, chart_options_of(request));
  for (const std::string& target : request.targets) sources.add_target(target);
  std::vector<Recipe> recipes;
  for (const Variant& variant : chosen_variants(request, sources.scenario())) {
    recipes.push_back(recipe_of(request, sources, request.drops_the_question ? without_its_question(variant) : variant,
                                cache.files()));
  }
  return recipes;
}

bool Subject::has_workloads() const { return cluster && cluster->has_workloads(); }

Inputs inputs_of(const Subject& subject) {
  Inputs inputs = subject.more_inputs;
  if (subject.cluster) inputs.merge(model_inputs(*subject.cluster));
  return inputs;
}

std::optional<Subject> with_more_slots(const Subject& subject, std::vector<size_t> workloads) {
  if (!subject.cluster) return {};
  auto cluster = std::make_shared<Cluster>(*subject.cluster);
  if (workloads.empty()) {
    workloads.resize(cluster->workloads.size());
    std::iota(workloads.begin(), workloads.end(), 0);
  }
  if (!add_slots_for(workloads, *cluster)) return {};
  Subject larger = subject;
  larger.cluster = std::move(cluster);
  return larger;
}

std::optional<Subject> with_more_replicas(const Subject& subject) {
  if (!subject.with_spare_replicas) return {};
  const Cluster& before = *subject.cluster;
  const std::int64_t spare = std::ranges::max(before.apps, {}, &App::spare_replicas).spare_replicas;
  auto cluster = std::make_shared<Cluster>(subject.with_spare_replicas(2 * spare + 1));
  for (size_t index = 0; index < before.workloads.size(); ++index)
    cluster->workloads[index].spare_slots = before.workloads[index].spare_slots;
  const auto spare_nodes = [](const Cluster& of) { return std::ranges::count_if(of.nodes, &Node::spare); };
  while (spare_nodes(*cluster) < spare_nodes(before) && add_spare_nodes(*cluster)) {
  }
  cluster->pods = pod_slots(*cluster);
  Subject larger = subject;
  larger.cluster = std::move(cluster);
  return larger;
}

std::optional<Subject> with_more_nodes(const Subject& subject) {
  if (!subject.cluster || subject.settings.contains("new_nodes_per_group")) return {};
  auto cluster = std::make_shared<Cluster>(*subject.cluster);
  if (!add_spare_nodes(*cluster)) return {};
  cluster->pods = pod_slots(*cluster);
  Subject larger = subject;
  larger.cluster = std::move(cluster);
  return larger;
}

std::vector<Subject> load(const Request& request, const Files& files) {
  DocumentCache cache(files);
  return load(request, cache);
}

std::vector<Subject> load(const Request& request, DocumentCache& cache) {
  std::vector<Subject> subjects;
  for (Recipe& recipe : read_recipes(request, cache)) {
    subjects.push_back(recipe.base.has_manifests ? make_subject(std::move(recipe)) : std::move(recipe.base));
  }
  return subjects;
}

std::vector<ScenarioSummary> bundled_scenarios(const Files& files) {
  DocumentCache cache(files);
  std::vector<ScenarioSummary> summaries;
  for (const std::string& name : bundled_scenario_names(files)) {
    const Path path = bundled_scenario_path(name);
    for (const Field& document : cache.documents(path)) {
      if (!is_scenario(document)) continue;
      const Scenario scenario = read_scenario(document, path);
      ScenarioSummary& summary = summaries.emplace_back(ScenarioSummary{name, scenario.description});
      for (const Variant& variant : scenario.variants) {
        if (variant.name.empty()) continue;
        summary.variants.push_back(
            {variant.name, variant.description == scenario.description ? "" : variant.description});
      }
    }
  }
  return summaries;
}

}  // namespace kr::kube
