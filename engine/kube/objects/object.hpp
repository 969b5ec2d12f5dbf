// The Kubernetes objects in a set of documents, and the record of what the loader left out or made up.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/data.hpp"
#include "kube/objects/doubts/influence.hpp"
#include "kube/objects/survey.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube {

constexpr const char* kDefaultNamespace = "default";

// A Pod, or a built-in kind that makes them.
bool is_workload_kind(std::string_view kind);

struct Object {
  Field root;
  std::string group;  // Of its apiVersion. Empty for the core group.
  Origin origin;
  std::string api_version{};

  [[nodiscard]] bool is(std::string_view api_group, std::string_view kind) const {
    return group == api_group && origin.kind == kind;
  }
  // It has only a generateName, so it is never the same as another.
  [[nodiscard]] bool is_generated() const;
  // An API server has stored it, so it comes from a dump.
  [[nodiscard]] bool is_stamped() const;
  void require_name() const;
};

// An object that comes again takes the place of the earlier one, as with kubectl apply.
struct Replacement {
  Object earlier;
  Object later;
};

// Lists give way to their items. An object that names no namespace is in `name_space`.
std::vector<Object> read_objects(const std::vector<Field>& documents, const std::string& name_space = kDefaultNamespace,
                                 std::vector<Replacement>* replacements = nullptr);

// The first object of this kind in the text of one of a ConfigMap's entries.
std::optional<Object> object_held_in(const std::vector<Field>& entries, std::string_view group, std::string_view kind);

// With the file and line of one of its parts.
Origin placed_at(const Span& span, Origin object);

// "file:line: Kind name: remark".
std::string remark_on(const Origin& origin, std::string_view remark);

// "Kind name (file:line)".
std::string cited(const Origin& origin);

struct Notes {
  std::vector<std::string> assumptions;
  std::vector<std::string> ignored;
  std::vector<std::string> warnings;
  std::vector<Influence> influences{};  // Until they are settled.
  std::vector<Doubt> doubts{};
  std::set<std::string> assumed_objects{};  // "Secret token", until they are summed up.
};

// One object being read for one release of Kubernetes.
struct Reading {
  const Object& object;
  std::int64_t kubernetes;
  Notes& notes;
  std::optional<size_t> applied_by{};  // The event that brings it, unless it is there from the start.
  const Survey& survey = empty_survey();
  const Object* principal = nullptr;  // The object for whose sake this one is read.

  // Of another object, in the same circumstances.
  [[nodiscard]] Reading of(const Object& other) const {
    return {other, kubernetes, notes, applied_by, survey, principal == nullptr ? &object : principal};
  }
  [[nodiscard]] std::string remark_at(const Span& span, std::string_view remark) const;
  void warn(const Span& span, std::string_view remark) const;
  void ignore(const Span& span, std::string_view remark) const;
  // For what is not modelled and bears on a verdict. It leaves the object's workloads inconclusive, or every workload
  // if the object has no pods. --ignore accepts it by the object's name, or by `cause`, which is KIND or KIND/NAME.
  void doubt(const Span& span, std::string_view remark, std::string_view cause = {}, Sway sway = Sway::Hinders) const;
  void ignore_object(std::string_view reason = {}) const;
  // Does nothing for a field that is missing or empty.
  void ignore_field(const Field& field) const;
  // Reports each member that is not in `known`, so that neither a misspelt field nor a new one passes in silence.
  void ignore_all_but(const Field& mapping, const std::vector<std::string>& known) const;
  // Whether the field is set and takes effect. An API server drops a field whose feature is not yet on.
  [[nodiscard]] bool honours(const Field& field, std::int64_t since) const;
  // The same for a field that means something even when it is empty.
  [[nodiscard]] bool has_feature(const Field& field, std::int64_t since) const;
};

}  // namespace kr::kube
