#include "kube/objects/object.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "base/units.hpp"

namespace kr::kube {
namespace {

std::string group_of(const std::string& api_version, const std::string& kind) {
  const size_t slash = api_version.find('/');
  const std::string group = slash == std::string::npos ? "" : api_version.substr(0, slash);
  return group == "extensions" && (kind == "DaemonSet" || kind == "Deployment" || kind == "ReplicaSet") ? "apps"
                                                                                                        : group;
}

// The API server leaves kind and apiVersion out of the items of a typed list such as PodList.
void collect(const Field& document, const std::string& implied_kind, const std::string& implied_version,
             std::vector<Object>& objects) {
  const std::string kind =
      implied_kind.empty() ? document["kind"].required().text() : document["kind"].text(implied_kind);
  const std::string version =
      implied_kind.empty() ? document["apiVersion"].required().text() : document["apiVersion"].text(implied_version);
  if (kind == "List" || (kind.ends_with("List") && document["items"])) {
    for (const Field& item : document["items"].items()) {
      collect(item.required().as_document(), kind.substr(0, kind.rfind("List")), version, objects);
    }
    return;
  }
  const Field metadata = document["metadata"];
  for (const Field& field : {document["kind"], document["apiVersion"], metadata["name"], metadata["namespace"]}) {
    std::ignore = field.rendered_text();
  }
  objects.push_back({document,
                     group_of(version, kind),
                     {.kind = kind,
                      .name = metadata["name"].text(metadata["generateName"].text()),
                      .name_space = kind == "Node" ? "" : metadata["namespace"].text("default"),
                      .file = document.span().file->name,
                      .line = document.span().line},
                     version});
}

void check_unique(const std::vector<Object>& objects) {
  std::map<std::tuple<std::string, std::string, std::string, std::string>, Span> seen;
  for (const Object& object : objects) {
    const Origin& origin = object.origin;
    const Field name = object.root["metadata"]["name"];
    if (name.empty()) continue;
    const auto [first, is_new] =
        seen.emplace(std::tuple(object.group, origin.kind, origin.name_space, origin.name), object.root.span());
    if (!is_new) {
      refuse("duplicate-object",
             fmt::format("{} {} is already defined at {}", origin.kind, origin.name, place(first->second)),
             name.span());
    }
  }
}

}  // namespace

bool Object::is_generated() const {
  return root["metadata"]["name"].empty() && !root["metadata"]["generateName"].empty();
}

void Object::require_name() const {
  if (origin.name.empty()) root["metadata"]["name"].fail("missing-field", "is required");
}

std::vector<Object> read_objects(const std::vector<Field>& documents) {
  std::vector<Object> objects;
  for (const Field& document : documents) collect(document, {}, {}, objects);
  check_unique(objects);
  return objects;
}

std::optional<Object> object_held_in(const std::vector<Field>& entries, std::string_view group, std::string_view kind) {
  for (const Field& field : entries) {
    const std::string text = field.is_scalar() ? field.text() : "";
    // Other programs' settings need not be YAML.
    if (text.find(group) == std::string::npos || text.find(kind) == std::string::npos) continue;
    const std::string name = fmt::format("{} ({})", place(field.key_span()), field.path());
    for (const yaml::ValuePtr& value : yaml::parse(std::make_shared<SourceFile>(SourceFile{name, text}))) {
      const Field document(value);
      if (!document.is_mapping() || !document["kind"].is_scalar() || document["kind"].text() != kind) continue;
      if (Object held = read_objects({document}).front(); held.group == group) return held;
    }
  }
  return {};
}

std::string remark_on(const Origin& origin, std::string_view remark) {
  return printable(fmt::format("{}:{}: {}{}{}: {}", origin.file, origin.line, origin.kind,
                               origin.name.empty() ? "" : " ", origin.name, remark));
}

void Reading::warn(const Span& span, std::string_view remark) const {
  Origin origin = object.origin;
  origin.line = span.line;
  notes.warnings.push_back(remark_on(origin, remark));
}

void Reading::ignore(const Span& span, std::string_view remark) const {
  Origin origin = object.origin;
  origin.line = span.line;
  // A Pod that stands for its template is read as both.
  std::string line = remark_on(origin, remark);
  if (notes.ignored.empty() || notes.ignored.back() != line) notes.ignored.push_back(std::move(line));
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
