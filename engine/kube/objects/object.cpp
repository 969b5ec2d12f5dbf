#include "kube/objects/object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "base/units.hpp"
#include "kube/objects/scalers/autoscaler.hpp"
#include "kube/objects/workloads/hooks.hpp"

namespace kr::kube {
namespace {

std::string group_of(const std::string& api_version, const std::string& kind) {
  const size_t slash = api_version.find('/');
  const std::string group = slash == std::string::npos ? "" : api_version.substr(0, slash);
  return group == "extensions" && (kind == "DaemonSet" || kind == "Deployment" || kind == "ReplicaSet") ? "apps"
                                                                                                        : group;
}

std::string namespace_in(const Field& metadata, const std::string& usual) {
  return metadata["namespace"].empty() ? usual : metadata["namespace"].text();
}

// The API server leaves kind and apiVersion out of the items of a typed list such as PodList.
void collect(const Field& document, const std::string& implied_kind, const std::string& implied_version,
             const std::string& name_space, std::vector<Object>& objects) {
  const std::string kind =
      implied_kind.empty() ? document["kind"].required().text() : document["kind"].text(implied_kind);
  const std::string version =
      implied_kind.empty() ? document["apiVersion"].required().text() : document["apiVersion"].text(implied_version);
  if (kind == "List" || (kind.ends_with("List") && document["items"])) {
    for (const Field& item : document["items"].items()) {
      collect(item.required().as_document(), kind.substr(0, kind.rfind("List")), version, name_space, objects);
    }
    return;
  }
  if (const Field items = document["items"]) {
    refuse("unknown-key", "with 'items', kubectl takes this object for a List, and would lose the rest of it",
           items.key_span(), "is the key indented too little, or should the kind be List?");
  }
  const Field metadata = document["metadata"];
  for (const Field& field : {document["kind"], document["apiVersion"], metadata["name"], metadata["namespace"]}) {
    std::ignore = field.rendered_text();
  }
  objects.push_back({document,
                     group_of(version, kind),
                     {.kind = kind,
                      .name = metadata["name"].text(metadata["generateName"].text()),
                      .name_space = kind == "Node" ? "" : namespace_in(metadata, name_space),
                      .file = document.span().file->name,
                      .line = document.span().line},
                     version});
}

}  // namespace

bool Object::is_generated() const {
  return root["metadata"]["name"].empty() && !root["metadata"]["generateName"].empty();
}

bool Object::is_stamped() const {
  const Field status = root["status"];
  return !root["metadata"]["uid"].empty() || !root["metadata"]["resourceVersion"].empty() ||
         (status.is_mapping() && (!status["phase"].empty() || !status["conditions"].empty()));
}

void Object::require_name() const {
  if (origin.name.empty()) root["metadata"]["name"].fail("missing-field", "is required");
}

bool is_workload_kind(std::string_view kind) {
  constexpr std::array<std::string_view, 8> kKinds{
      "CronJob", "DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet", "ReplicationController", "StatefulSet"};
  return std::ranges::find(kKinds, kind) != kKinds.end();
}

std::vector<Object> read_objects(const std::vector<Field>& documents, const std::string& name_space,
                                 std::vector<Replacement>* replacements) {
  std::vector<Object> all;
  for (const Field& document : documents) collect(document, {}, {}, name_space, all);
  std::vector<Object> objects;
  objects.reserve(all.size());
  std::map<std::tuple<std::string, Identity, std::string>, size_t> places;
  for (Object& object : all) {
    const auto [place, is_new] =
        places.emplace(std::tuple(object.group, identity_of(object.origin), occasion_of(object)), objects.size());
    if (is_new || object.root["metadata"]["name"].empty()) {
      objects.push_back(std::move(object));
      continue;
    }
    if (replacements != nullptr) replacements->push_back({objects[place->second], object});
    objects[place->second] = std::move(object);
  }
  return objects;
}

std::optional<Object> object_held_in(const std::vector<Field>& entries, std::string_view group, std::string_view kind) {
  for (const Field& field : entries) {
    const std::string text = field.is_scalar() ? field.text() : "";
    // Other programs' settings need not be YAML.
    if (text.find(group) == std::string::npos || text.find(kind) == std::string::npos) continue;
    const std::string name = fmt::format("{} ({})", place(field.key_span()), field.path());
    for (const Field& document : documents_in({name, text})) {
      if (!document.is_mapping() || !document["kind"].is_scalar() || document["kind"].text() != kind) continue;
      if (Object held = read_objects({document}).front(); held.group == group) return held;
    }
  }
  return {};
}

Origin placed_at(const Span& span, Origin object) {
  if (span.file) object.file = span.file->name;
  object.line = span.line;
  return object;
}

std::string remark_on(const Origin& origin, std::string_view remark) {
  return printable(fmt::format("{}:{}: {}{}{}: {}", origin.file, origin.line, origin.kind,
                               origin.name.empty() ? "" : " ", origin.name, remark));
}

std::string cited(const Origin& origin) {
  return printable(fmt::format("{} {} ({}:{})", origin.kind, origin.name, origin.file, origin.line));
}

std::string Reading::remark_at(const Span& span, std::string_view remark) const {
  return remark_on(placed_at(span, object.origin), remark);
}

void Reading::warn(const Span& span, std::string_view remark) const {
  notes.warnings.push_back(remark_at(span, remark));
}

void Reading::ignore(const Span& span, std::string_view remark) const {
  // A Pod that stands for its template is read as both.
  std::string line = remark_at(span, remark);
  if (notes.ignored.empty() || notes.ignored.back() != line) notes.ignored.push_back(std::move(line));
}

void Reading::doubt(const Span& span, std::string_view remark, std::string_view cause, Sway sway) const {
  const Origin& about = (principal == nullptr ? object : *principal).origin;
  Influence influence{remark_at(span, remark), {about, object.origin}, sway};
  if (!cause.empty()) {
    const size_t slash = cause.find('/');
    const std::string kind(cause.substr(0, slash));
    const std::string name(slash == std::string_view::npos ? "" : cause.substr(slash + 1));
    influence.causes.insert(influence.causes.begin(),
                            {{kind, name, about.name_space}, {kind, about.name, about.name_space}});
  }
  const bool has_pods = is_workload_kind(about.kind) && !is_autoscaler(object);
  if (has_pods || about.kind == "HorizontalPodAutoscaler" || about.kind == "PodDisruptionBudget") {
    influence.targets = {about};
    influence.reaches_unmodelled_targets = has_pods;
  } else {
    influence.selectors = {{Term{}}};
  }
  notes.influences.push_back(std::move(influence));
}

void Reading::ignore_object(std::string_view reason) const {
  ignore(object.root.span(), reason.empty() ? "not modelled" : fmt::format("not modelled, as {}", reason));
}

void Reading::ignore_field(const Field& field) const {
  if (!field.empty()) ignore(field.key_span(), field.path() + " is not modelled");
}

void Reading::ignore_all_but(const Field& mapping, const std::vector<std::string>& known) const {
  for (const Field& field : mapping.members()) {
    if (field.empty() || std::ranges::find(known, field.key()) != known.end()) continue;
    const std::string hint = suggest(field.key(), known);
    ignore(field.key_span(), fmt::format("{} is not modelled{}{}", field.path(), hint.empty() ? "" : "; ", hint));
  }
}

bool Reading::honours(const Field& field, std::int64_t since) const {
  return !field.empty() && has_feature(field, since);
}

bool Reading::has_feature(const Field& field, std::int64_t since) const {
  if (kubernetes >= since) return true;
  ignore(field.key_span(), fmt::format("{} has no effect before Kubernetes {}", field.path(), format_release(since)));
  return false;
}

}  // namespace kr::kube
