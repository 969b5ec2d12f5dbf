#include "driver/source.hpp"

namespace kr::driver {
namespace {

template <class From, class To>
void copy_shared_fields(const From& from, To& to) {
  to.targets = from.targets;
  to.variant = from.variant;
  to.kubernetes = from.kubernetes;
  to.autoscaler = from.autoscaler;
  to.faults = from.faults;
  to.events = from.events;
  to.nodes = from.nodes;
  to.workloads = from.workloads;
  to.name_space = from.name_space;
  to.is_self_contained = from.is_self_contained;
  to.values = from.values;
  to.synced_values = from.synced_values;
  to.release = from.release;
  to.drops_the_question = from.drops_the_question;
  to.splits = from.splits;
  to.expects_model = from.expects_model;
}

}  // namespace

trace::Source source_of(const kube::Request& request, const std::string& variant, const std::string& start) {
  trace::Source source{.start = start};
  copy_shared_fields(request, source);
  source.variant = variant.empty() ? std::nullopt : std::optional(variant);
  for (const auto& [name, setting] : request.settings) source.settings[name] = setting.text;
  return source;
}

kube::Request request_in(const trace::Source& source) {
  kube::Request request{.start = source.start.value_or(kube::kEmptyStart)};
  copy_shared_fields(source, request);
  for (const auto& [name, text] : source.settings) request.settings[name] = {text};
  return request;
}

}  // namespace kr::driver
