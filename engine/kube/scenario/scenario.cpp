#include "kube/scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "base/units.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

std::vector<std::string> keys_with(const char* extra) {
  return {"description", "manifests", "models",    "kubernetes", "autoscaler",     "set",
          "properties",  "expect",    "faults",    "events",     "waive",          "nodes",
          "workloads",   "start",     "namespace", "ignore",     "self_contained", extra};
}

std::vector<NamedPath> read_paths(const Field& list, const Path& file) {
  std::vector<NamedPath> paths;
  for (const Field& item : list.items()) paths.push_back({file.sibling(item.required().text()), item.span()});
  return paths;
}

std::string read_description(const Field& field) {
  std::string text = field.text();
  text.erase(text.find_last_not_of(" \n") + 1);  // A block scalar ends with a line break.
  return text;
}

std::int64_t read_worst_case(const Field& field) {
  const std::string text = field.text();
  const std::optional<std::int64_t> count = parse_integer(text);
  const std::optional<std::int64_t> value = count ? count : parse_duration(text);
  if (!value || *value < 0) {
    field.fail("bad-value", fmt::format("must be a count, a duration or unbounded, not '{}'", text));
  }
  return text == "unbounded" ? kNoWorstCase : *value;
}

Expectation read_expectation(const Field& field) {
  Expectation expectation{.property = field.key(), .span = field.key_span()};
  Field verdict = field;
  if (field.is_mapping()) {
    field.allow_only({"verdict", "worst_case"});
    verdict = field["verdict"];
    if (field["worst_case"]) expectation.worst_case = read_worst_case(field["worst_case"]);
  }
  if (!verdict.empty()) expectation.verdict = verdict.one_of({"holds", "violated", "inconclusive"});
  if (!expectation.verdict && !expectation.worst_case) field.fail("missing-field", "needs a verdict or a worst_case");
  return expectation;
}

void merge_expectations(const Field& mapping, std::vector<Expectation>& expectations) {
  for (const Field& field : mapping.members()) {
    const auto earlier = std::ranges::find(expectations, field.key(), &Expectation::property);
    (earlier == expectations.end() ? expectations.emplace_back() : *earlier) = read_expectation(field);
  }
}

void override_release(const Field& field, Field& release) {
  if (!field) return;
  require_release(field.text(), field.path(), field.span());
  release = field;
}

void override_list(const Field& field, Field& list) {
  if (!field) return;
  for (const Field& item : field.items()) {
    if (item.text().empty()) item.fail("missing-field", "must not be empty");
  }
  list = field;
}

std::string read_setting(const Field& field) {
  if (field.key() != kMissingImages && field.key() != kUnreadyImages) return field.required().text();
  return field.is_scalar() ? field.text() : join(field.required().texts(), ",");
}

Variant overlaid(Variant variant, const Field& keys, const Path& file) {
  if (keys["description"]) variant.description = read_description(keys["description"]);
  if (keys["manifests"]) variant.manifests = read_paths(keys["manifests"], file);
  if (keys["models"]) variant.models = read_paths(keys["models"], file);
  if (keys["properties"]) variant.properties = keys["properties"].texts();
  override_release(keys["kubernetes"], variant.kubernetes);
  override_release(keys["autoscaler"], variant.autoscaler);
  override_list(keys["faults"], variant.faults);
  override_list(keys["events"], variant.events);
  override_list(keys["waive"], variant.waive);
  override_list(keys["workloads"], variant.workloads);
  override_list(keys["ignore"], variant.ignore);
  if (keys["namespace"]) variant.name_space = keys["namespace"].required();
  if (keys["self_contained"]) variant.is_self_contained = keys["self_contained"].boolean();
  if (keys["start"]) {
    static_cast<void>(keys["start"].required().one_of({kSettledStart, kEmptyStart}));
    variant.start = keys["start"];
  }
  if (keys["nodes"]) variant.nodes = keys["nodes"].required();
  for (const Field& setting : keys["set"].members()) {
    variant.settings[setting.key()] = {read_setting(setting), setting.span()};
  }
  merge_expectations(keys["expect"], variant.expectations);
  return variant;
}

// It becomes the name of a folder of traces.
std::string read_variant_name(const Field& field) {
  std::string name = field.required().text();
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.'; };
  if (name.starts_with('.') || !std::ranges::all_of(name, allowed)) {
    field.fail("bad-value", "can have only letters, digits, '-', '_' and, after the start, '.'");
  }
  return name;
}

}  // namespace

bool is_scenario(const Field& document) {
  if (!document.is_mapping()) return false;
  const auto text_of = [&](const char* key) { return document[key].is_scalar() ? document[key].text() : ""; };
  const std::string version = text_of("apiVersion");
  const std::string group = version.substr(0, version.find('/'));
  if (group == "kuberace") return true;
  // A custom resource of the same kind has a domain for its group.
  return text_of("kind") == "Scenario" && (group.find('.') == std::string::npos || group.starts_with("kuberace."));
}

Scenario read_scenario(const Field& document, const Path& file) {
  if (const Field version = document["apiVersion"]; version.text() != "kuberace/v1") {
    version.fail("bad-value", fmt::format("of a Scenario cannot be '{}'", version.text()),
                 "did you mean 'kuberace/v1'?");
  }
  if (const Field kind = document["kind"]; kind.text() != "Scenario") {
    kind.fail("bad-value", fmt::format("cannot be '{}' in kuberace/v1", kind.text()), "did you mean 'Scenario'?");
  }
  document.allow_only({"apiVersion", "kind", "metadata", "spec"});
  document["metadata"].allow_only({"name", "namespace", "labels", "annotations"});
  const Field spec = document["spec"];
  spec.allow_only(keys_with("variants"));

  const Variant base = overlaid({}, spec, file);
  Scenario scenario{document["metadata"]["name"].text(file.name.stem().string()), base.description, file};
  std::set<std::string> names;
  for (const Field& keys : spec["variants"].items()) {
    keys.allow_only(keys_with("name"));
    Variant& variant = scenario.variants.emplace_back(overlaid(base, keys, file));
    variant.name = read_variant_name(keys["name"]);
    if (!names.insert(variant.name).second) {
      refuse("duplicate-variant", fmt::format("there is already a variant named '{}'", variant.name),
             keys["name"].span(), "give each variant a name of its own");
    }
  }
  if (scenario.variants.empty()) scenario.variants.push_back(base);
  return scenario;
}

}  // namespace kr::kube
