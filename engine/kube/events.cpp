#include "kube/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "kube/autoscaler.hpp"
#include "kube/kubelet.hpp"
#include "kube/workloads.hpp"

namespace kr::kube {
namespace {

constexpr std::array<std::string_view, 4> kUnmodelledEvents{"drain", "taint", "scale", "delete"};

bool is_same_object(const Object& a, const Object& b) {
  // Each object with a generateName is a new one.
  const auto generated = [](const Object& object) {
    return !object.root["metadata"]["generateName"].empty() && object.root["metadata"]["name"].empty();
  };
  return a.is(b.group, b.origin.kind) && qualified_name(a.origin) == qualified_name(b.origin) && !generated(a) &&
         !generated(b);
}

bool is_unchanged(const Object& before, const Object& after) {
  // A CronJob's own labels and annotations do not reach its Jobs.
  if (after.is("batch", "CronJob")) return before.root["spec"].same_as(after.root["spec"]);
  const auto agrees = [&](const Field& member) {
    const std::string& key = member.key();
    if (key == "metadata") {
      return before.root[key]["labels"].same_as(after.root[key]["labels"]) &&
             before.root[key]["annotations"].same_as(after.root[key]["annotations"]);
    }
    return key == "apiVersion" || key == "kind" || key == "status" || before.root[key].same_as(after.root[key]);
  };
  return std::ranges::all_of(before.root.members(), agrees) && std::ranges::all_of(after.root.members(), agrees);
}

// These become constants of the model.
bool is_fixed_for_a_run(const Object& object) {
  return object.is("", "Node") || object.is("apps", "DaemonSet") || kubelet_configuration(object) ||
         (object.is("apps", "Deployment") && autoscaler_container(object));
}

[[noreturn]] void refuse_change(const Object& object, std::string_view verb, std::string hint) {
  const Origin& origin = object.origin;
  refuse("bad-event",
         fmt::format("an event cannot {} {}{}{}", verb, origin.kind, origin.name.empty() ? "" : " ", origin.name),
         object.root.span(), std::move(hint));
}

// `before` is the object of the same name that is already there, if any.
void apply_object(const Reading& reading, const Object* before, const Owners& owners, Cluster& cluster) {
  constexpr const char* kWhatEventsDo = "an event can add a Job, a bare Pod or a CronJob, or change a CronJob";
  const Object& object = reading.object;
  const bool is_fixed = is_fixed_for_a_run(object) || (before != nullptr && is_fixed_for_a_run(*before));
  if (!is_fixed && !is_workload(object)) return reading.ignore_object();
  if (before != nullptr && is_unchanged(*before, object)) return;
  if (is_fixed) refuse_change(object, before == nullptr ? "add" : "change", kWhatEventsDo);
  if (before != nullptr && !object.is("batch", "CronJob")) {
    refuse_change(
        object, "change",
        fmt::format("it differs from the one at {}; give it a new name to add it", place(before->root.span())));
  }
  const size_t daemons = cluster.daemons.size();
  add_workload(reading, owners, cluster);
  if (cluster.daemons.size() != daemons) refuse_change(object, "add the DaemonSet or mirror", kWhatEventsDo);
}

}  // namespace

Event read_event(const Setting& request) {
  constexpr const char* kForm = "an event is apply:FILE";
  const size_t colon = request.text.find(':');
  const std::string kind = request.text.substr(0, colon);
  if (std::ranges::find(kUnmodelledEvents, kind) != kUnmodelledEvents.end()) {
    refuse("not-supported", fmt::format("the event {} is not in this release of kuberace", kind), request.span, kForm);
  }
  if (kind != "apply") {
    const std::string hint = suggest(kind, {"apply"});
    refuse("unknown-event", fmt::format("there is no event '{}'", kind), request.span, hint.empty() ? kForm : hint);
  }
  const std::string file = colon == std::string::npos ? "" : request.text.substr(colon + 1);
  if (file.empty()) refuse("bad-event", "the event apply needs a file", request.span, kForm);
  return {file, request.span};
}

void apply_events(const std::vector<Event>& events, std::vector<Object> objects, Cluster& cluster, Notes& notes) {
  for (const Event& event : events) {
    const std::vector<Object> applied = read_objects(event.documents);
    Owners owners;
    owners.add(objects);
    owners.add(applied);
    const size_t workloads = cluster.workloads.size();
    const size_t ignored = notes.ignored.size();
    for (const Object& object : applied) {
      const auto before = std::ranges::find_if(objects, [&](const Object& old) { return is_same_object(old, object); });
      const bool is_new = before == objects.end();
      apply_object({object, cluster.kubernetes, notes, cluster.events.size()}, is_new ? nullptr : &*before, owners,
                   cluster);
      (is_new ? objects.emplace_back() : *before) = object;
    }
    if (cluster.workloads.size() == workloads) {
      const bool all_known = notes.ignored.size() == ignored;
      refuse("bad-event", fmt::format("applying '{}' changes nothing that is modelled", event.file), event.span,
             all_known ? "the cluster already has each of its objects as it is there" : notes.ignored[ignored]);
    }
    cluster.events.push_back({event.file});
    notes.assumptions.push_back(printable(fmt::format("{} is applied once, at any moment.", event.file)));
  }
}

}  // namespace kr::kube
