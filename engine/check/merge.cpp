#include "check/merge.hpp"

#include <algorithm>
#include <tuple>

namespace kr::check {
namespace {

// What one run is enough to establish.
Verdict found_by_a_run(const PropertyResult& property) {
  return property.kind == core::PropertyKind::Reachable ? Verdict::Holds : Verdict::Violated;
}

int precedence(const PropertyResult& property) {
  if (property.verdict == found_by_a_run(property)) return 3;
  if (property.verdict == Verdict::Inconclusive) return 2;
  return property.vacuous ? 0 : 1;
}

// Keeps the order of both, as far as they agree.
void add_missing(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  auto next = lines.end();
  std::for_each(more.rbegin(), more.rend(), [&](const std::string& line) {
    const auto known = std::ranges::find(lines, line);
    next = known != lines.end() ? known : lines.insert(next, line);
  });
}

void keep_common(std::vector<std::string>& names, const std::vector<std::string>& sorted) {
  std::erase_if(names, [&](const std::string& name) { return !std::ranges::binary_search(sorted, name); });
}

// The worst and then the shortest first, with one for each offender.
void add_timelines(PropertyResult& total, const std::vector<trace::Timeline>& more) {
  std::vector<trace::Timeline> all = std::move(total.timelines);
  all.insert(all.end(), more.begin(), more.end());
  std::ranges::stable_sort(all, {}, [](const trace::Timeline& timeline) {
    return std::tuple(-timeline.worst_case.value_or(0), timeline.loop_start.value_or(timeline.steps.size()));
  });
  total.timelines.clear();
  for (trace::Timeline& timeline : all) {
    const bool is_new = total.verdict == Verdict::Violated &&
                        std::ranges::count(total.timelines, timeline.objects, &trace::Timeline::objects) == 0;
    if (total.timelines.empty() || is_new) total.timelines.push_back(std::move(timeline));
  }
}

// The whole is proved only as far as each part is.
void merge_proof(Proof& total, const Proof& part) {
  const auto add = [](std::string& text, const std::string& more, const char* separator) {
    if (text.find(more) == std::string::npos) text += (text.empty() ? "" : separator) + more;
  };
  add(total.method, part.method, " and ");
  add(total.scope, part.scope, "; in another part, ");
  add_missing(total.lemmas, part.lemmas);
}

void merge_property(PropertyResult& total, PropertyResult part) {
  if (std::tuple(precedence(part), part.worst_case) > std::tuple(precedence(total), total.worst_case)) {
    std::swap(total, part);
  }
  total.undecided.insert(total.undecided.end(), part.undecided.begin(), part.undecided.end());
  if (total.verdict == part.verdict) {
    total.certified = total.certified && part.certified;
    add_missing(total.rests_on, part.rests_on);
    if (total.proof && part.proof) merge_proof(*total.proof, *part.proof);
  }
  if (total.verdict == part.verdict || (total.worst_case && total.verdict != Verdict::Violated)) {
    add_timelines(total, part.timelines);
  }
  if (total.worst_case) total.worst_case = std::max(total.worst_case, part.worst_case);
}

void merge_stats(Stats& total, const Stats& part) {
  total.states += part.states;
  total.transitions += part.transitions;
  total.depth = std::max(total.depth, part.depth);
  total.exhaustive = total.exhaustive && part.exhaustive;
  if (part.backend == "native") total.backend = part.backend;
  total.state_bits = std::max(total.state_bits, part.state_bits);
  total.clocks = std::max(total.clocks, part.clocks);
  total.parts += part.parts;
  total.partial_order = total.partial_order || part.partial_order;
  total.states_resumed += part.states_resumed;
  total.bytes_sent += part.bytes_sent;
  total.states_by_rank.resize(std::max(total.states_by_rank.size(), part.states_by_rank.size()));
  for (size_t rank = 0; rank < part.states_by_rank.size(); ++rank)
    total.states_by_rank[rank] += part.states_by_rank[rank];
}

}  // namespace

void merge_into(Result& total, const Result& part) {
  for (const PropertyResult& property : part.properties) {
    const auto known =
        std::ranges::find_if(total.properties, [&](const PropertyResult& each) { return each.answers_as(property); });
    if (known == total.properties.end()) {
      total.properties.push_back(property);
    } else {
      merge_property(*known, property);
    }
  }
  if (total.stopped.empty()) total.stopped = part.stopped;
  if (!total.growth) total.growth = part.growth;
  merge_stats(total.stats, part.stats);
  add_missing(total.assumptions, part.assumptions);
  add_missing(total.limits_reached, part.limits_reached);
  add_missing(total.warnings, part.warnings);
  keep_common(total.never_fired, part.never_fired);
  keep_common(total.own_never_fired, part.own_never_fired);
}

void withdraw_passes(Result& result, const std::string& reason) {
  for (PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Holds && property.kind != core::PropertyKind::Reachable)
      property = {.name = property.name, .kind = property.kind, .note = reason, .basis = property.basis};
  }
}

void leave_open(Result& total, const std::string& reason) {
  total.stopped = reason;
  total.stats.exhaustive = false;
  total.never_fired.clear();
  total.own_never_fired.clear();
  for (PropertyResult& property : total.properties) {
    if (property.verdict == found_by_a_run(property)) continue;
    property = {.name = property.name, .kind = property.kind, .note = "the check was cut short: " + reason};
  }
}

}  // namespace kr::check
