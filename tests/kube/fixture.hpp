// Writes manifests into a temporary folder, loads them, and looks into the result.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <memory>
#include <string>
#include <vector>

#include "kube/scenario/subject.hpp"
#include "support/folder.hpp"

namespace kr::kube::testing {

using Strings = std::vector<std::string>;
using Numbers = std::vector<std::int64_t>;
using support::Folder;

inline Subject load_one(const Request& request) {
  std::vector<Subject> subjects = load(request, Files());
  REQUIRE(subjects.size() == 1);
  return std::move(subjects.front());
}

inline Subject load_text(const std::string& text, Request request = {}) {
  Folder folder;
  request.targets.push_back(folder.write("input.yaml", text));
  return load_one(request);
}

template <typename Action>
Diagnostic refusal_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.diagnostic();
  }
  FAIL("the input was accepted");
  return {};
}

inline Diagnostic refusal(const Request& request) {
  return refusal_of([&] { load(request, Files()); });
}

inline Diagnostic text_refusal(const std::string& text, const Request& request = {}) {
  return refusal_of([&] { load_text(text, request); });
}

// A way into a subject's inputs: input(subject, "nodes")[0]["name"].text().
class View {
 public:
  explicit View(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

  View operator[](size_t index) const { return inside(as<Data::List>().at(index)); }
  View operator[](const std::string& name) const {
    const auto& record = as<Data::Record>();
    return inside(
        record.at(static_cast<size_t>(std::ranges::find(record, name, &Data::Field::name) - record.begin())).data);
  }

  template <typename T>
  [[nodiscard]] const T& as() const {
    return std::get<T>(data_->value);
  }
  [[nodiscard]] size_t size() const { return as<Data::List>().size(); }
  [[nodiscard]] bool is_none() const { return std::holds_alternative<std::monostate>(data_->value); }
  [[nodiscard]] bool flag() const { return as<bool>(); }
  [[nodiscard]] std::int64_t number() const { return as<std::int64_t>(); }
  [[nodiscard]] std::string text() const { return as<std::string>(); }

  template <typename T>
  [[nodiscard]] std::vector<T> all() const {
    std::vector<T> values;
    for (const Data& element : as<Data::List>()) values.push_back(inside(element).as<T>());
    return values;
  }
  template <typename T>
  [[nodiscard]] std::vector<T> column(const std::string& name) const {
    std::vector<T> values;
    for (const Data& element : as<Data::List>()) values.push_back(inside(element)[name].as<T>());
    return values;
  }

 private:
  explicit View(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  // A set is seen as the list of its truths.
  [[nodiscard]] View inside(const Data& member) const {
    const auto* set = std::get_if<Data::Set>(&member.value);
    if (set == nullptr) return View(std::shared_ptr<const Data>(data_, &member));
    Data::List truths;
    for (const bool truth : *set) truths.push_back({truth});
    return View(Data{std::move(truths)});
  }

  std::shared_ptr<const Data> data_;
};

inline View input(const Subject& subject, const std::string& name) { return View(inputs_of(subject).at(name)); }

inline Strings names(const Subject& subject, const std::string& table) {
  return input(subject, table).column<std::string>("name");
}

inline bool mentions(const Strings& lines, const std::string& text) {
  return std::ranges::any_of(lines, [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

// Each builder gives one document of two lines. Its extra fields are in flow style, and each ends with a comma.
inline std::string object(const std::string& version, const std::string& kind, const std::string& metadata,
                          const std::string& rest) {
  std::string text =
      fmt::format("---\n{{apiVersion: {}, kind: {}, metadata: {{name: {}}}, {}}}\n", version, kind, metadata, rest);
  // Names of one letter are handy, but without quotes two of them are booleans.
  for (size_t at = 1; (at = text.find_first_of("ny", at)) != std::string::npos; ++at) {
    if (text.find_first_of(" [", at - 1) == at - 1 && text.find_first_of(",]}", at) == at + 1)
      text.replace(at, 1, fmt::format("'{}'", text[at]));
  }
  return text;
}

// Gives each container in the list that follows `opening` the name and the image that it lacks.
inline std::string with_whole_containers(std::string fields, const std::string& opening, const std::string& stem) {
  const size_t list = fields.find(opening);
  if (list == std::string::npos) return fields;
  int depth = 0;
  int count = 0;
  size_t start = 0;
  std::string own;  // The container's text, less what is nested in it.
  for (size_t at = list + opening.size(); at < fields.size() && depth >= 0; ++at) {
    const char c = fields[at];
    if (depth == 1) own += c;
    if ((c == '{' || c == '[') && ++depth == 1) start = at + 1;
    if ((c != '}' && c != ']') || --depth != 0) continue;
    std::string lacking = own.find("image:") == std::string::npos ? "image: 'app:1', " : "";
    if (own.find("name:") == std::string::npos) lacking += fmt::format("name: {}-{}, ", stem, ++count);
    fields.insert(start, lacking);
    at += lacking.size();
    own.clear();
  }
  return fields;
}

inline std::string pod_spec(std::string fields) {
  if (fields.find("containers:") == std::string::npos) fields += " containers: [{name: main}]";
  fields = with_whole_containers(fields, "containers: [", "main");
  return "spec: {" + with_whole_containers(fields, "initContainers: [", "init") + "}";
}

inline std::string pod(const std::string& metadata, const std::string& fields = {}, const std::string& rest = {}) {
  return object("v1", "Pod", metadata, rest + pod_spec(fields));
}

inline std::string job(const std::string& metadata, const std::string& job_fields = {},
                       const std::string& pod_fields = {}) {
  return object(
      "batch/v1", "Job", metadata,
      fmt::format("spec: {{{} template: {{{}}}}}", job_fields, pod_spec("restartPolicy: Never, " + pod_fields)));
}

inline std::string cron_job(const std::string& metadata, const std::string& cron_fields = "schedule: '@hourly',",
                            const std::string& pod_fields = {}) {
  return object("batch/v1", "CronJob", metadata,
                fmt::format("spec: {{{} jobTemplate: {{spec: {{template: {{{}}}}}}}}}", cron_fields,
                            pod_spec("restartPolicy: Never, " + pod_fields)));
}

inline std::string kubelet(const std::string& fields) {
  return fmt::format("---\n{{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, {}}}\n", fields);
}

inline std::string owned_by(const std::string& kind, const std::string& name) {
  return fmt::format(", ownerReferences: [{{kind: {}, name: {}, controller: true}}]", kind, name);
}

inline std::string scenario(const std::string& spec) {
  return "apiVersion: kuberace/v1\nkind: Scenario\nmetadata: {name: nightly}\nspec: {" + spec + "}\n";
}

inline std::string daemon_set(const std::string& metadata, const std::string& pod_fields) {
  return object("apps/v1", "DaemonSet", metadata,
                "spec: {selector: {matchLabels: {role: daemon}}, template: {metadata: {labels: {role: daemon}}, " +
                    pod_spec(pod_fields) + "}}");
}

inline std::string node(const std::string& metadata, const std::string& fields = {}) {
  return object("v1", "Node", metadata,
                fmt::format("spec: {{{}}}, status: {{allocatable: {{cpu: 2, memory: 1Gi, pods: 10}}}}", fields));
}

inline std::string requesting(const std::string& requests) {
  const bool needs_limits = requests.find('/') != std::string::npos;  // An extended resource does.
  return fmt::format("containers: [{{resources: {{requests: {{{}}}, limits: {{{}}}}}}}],", requests,
                     needs_limits ? requests : "");
}

inline std::string autoscaler(const std::string& args = {}, const std::string& tag = ":v1.32.3") {
  return object(
      "apps/v1", "Deployment", "scaler",
      fmt::format(
          "spec: {{selector: {{matchLabels: {{app: scaler}}}}, template: {{metadata: {{labels: {{app: scaler}}}}, "
          "spec: {{containers: [{{name: main, image: 'example.invalid:5000/cluster-autoscaler{}', "
          "env: [{{name: WAIT, value: 9s}}], args: [{}]}}]}}}}}}",
          tag, args));
}

}  // namespace kr::kube::testing
