// docs/schemas/diff.json is the schema. Fields may be added, but never removed or renamed.
#include "report/diff.hpp"
#include "report/json.hpp"

namespace kr::report {
namespace {

Json change_json(const gate::Change& change) {
  const check::PropertyResult& property = change.finding.property;
  const bool is_shown = property.verdict == check::Verdict::Violated && !property.timelines.empty();
  return {{"property", property.name},
          {"object", change.finding.object ? object_json(*change.finding.object) : Json()},
          {"question", or_null(property.question)},
          {"change", name_of(change.kind)},
          {"regression", change.is_regression()},
          {"waiver", or_null(change.waiver)},
          {"note", or_null(change.why.empty() ? property.note : change.why)},
          {"counterexample", is_shown ? timeline_json(property.timelines[0]) : Json()},
          {"old_counterexample", change.earlier ? timeline_json(change.earlier->run()) : Json()}};
}

Json move_json(const gate::Move& move) {
  const auto measure_json = [&](const gate::Move::Measure& measure) {
    return Json{{"worst_case", measure.worst_case == kUnbounded ? Json() : Json(measure.worst_case)},
                {"exact", measure.exact},
                {"allowed", measure.allowed},
                {"window_ms", move.kind == core::PropertyKind::Rate ? Json(measure.window) : Json()}};
  };
  return {{"property", move.property},
          {"kind", name_of(move.kind)},
          {"old", measure_json(move.before)},
          {"new", measure_json(move.after)}};
}

Json premise_json(const gate::ChangedPremise& premise) {
  return {{"kind", name_of(premise.kind)}, {"old", or_null(premise.before)}, {"new", or_null(premise.after)}};
}

Json comparison_json(const VariantDiff& variant) {
  const gate::Comparison& comparison = variant.comparison;
  return {{"verdict", name_of(comparison.verdict())},
          {"old_variant", or_null(variant.old_variant.value_or(""))},
          {"new_variant", or_null(variant.new_variant.value_or(""))},
          {"changes", array_of(comparison.changes, change_json)},
          {"worst_cases_moved", array_of(comparison.moves, move_json)},
          {"assumptions_changed", array_of(comparison.premises, premise_json)},
          {"old_inconclusive", or_null(comparison.old_doubt)},
          {"new_inconclusive", or_null(comparison.new_doubt)},
          {"old", variant.before ? check_json(*variant.before) : Json()},
          {"new", variant.after ? check_json(*variant.after) : Json()}};
}

}  // namespace

std::string to_json(const DiffReport& report) {
  return dump({{"format_version", kFormatVersion},
               {"verdict", name_of(report.verdict())},
               {"old_target", report.old_target},
               {"new_target", report.new_target},
               {"variants", array_of(report.variants, comparison_json)},
               {"not_run", report.not_run},
               {"waivers", array_of(report.waivers, waiver_json)},
               {"warnings", report.warnings}});
}

}  // namespace kr::report
