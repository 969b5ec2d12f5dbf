// docs/schemas/report.json is the schema. Fields may be added, but never removed or renamed.
#include "report/json.hpp"

#include "base/direction.hpp"
#include "driver/gate/causes.hpp"
#include "report/telling.hpp"

namespace kr::report {
namespace {

Json changes_json(const std::vector<trace::Change>& changes) {
  Json object = Json::object();
  for (const auto& [variable, value] : changes) object[variable] = value;
  return object;
}

Json step_json(const trace::Step& step) {
  return {{"actor", step.actor},
          {"action", step.action},
          {"time_ms", step.time},
          {"text", step.text},
          {"stale", or_null(step.stale)},
          {"id", step.id},
          {"count", step.count == 0 ? Json() : Json(step.count)},
          {"background", step.background},
          {"changes", changes_json(step.changes)}};
}

Json field_json(const Citation& field) {
  Json json = object_json(field.object);
  json["path"] = field.path;
  json["value"] = field.value ? Json(*field.value) : Json();
  return json;
}

Json fields_json(const Advice& advice) {
  Json fields = Json::array();
  for (const bool checked : {true, false}) {
    for (const Citation& field : checked ? advice.causes : advice.suspects) {
      fields.push_back(field_json(field));
      fields.back()["checked"] = checked;
    }
  }
  return fields;
}

Json remedy_json(const Remedy& remedy) {
  const auto change_json = [](const Correction& change) {
    constexpr std::array kOperations{"set", "append", "remove"};
    Json json = field_json(change.field);
    json["operation"] = kOperations.at(static_cast<size_t>(change.operation));
    json["new_value"] = or_null(change.value);
    return json;
  };
  return {{"description", remedy.description},
          {"changes", array_of(remedy.changes, change_json)},
          {"within_limits", remedy.limited}};
}

Json alteration_json(const Alteration& alteration) {
  Json json = field_json(alteration.field);
  json["old_value"] = alteration.old_value ? Json(*alteration.old_value) : Json();
  json["object_is"] = alteration.is_added ? "added" : alteration.is_removed ? "removed" : "changed";
  return json;
}

Json node_json(const review::NodeVerdict& node) {
  constexpr std::array kWords{"safe", "blocked", "undecided"};
  return {{"name", node.node},
          {"drain", kWords.at(static_cast<size_t>(node.verdict))},
          {"workloads", array_of(node.workloads, object_json)},
          {"note", or_null(node.why)}};
}

// Each has the places of its counterexamples, the one that tells it best first.
Json findings_json(const CheckReport& report) {
  const std::vector<gate::Finding> findings = gate::violations_in(report.result);
  return array_of(gate::causes_of(findings), [&](const gate::Cause& cause) {
    const gate::Finding& lead = findings[cause.front()];
    const auto breach_json = [&](size_t index) {
      const gate::Finding& finding = findings[index];
      return Json{{"property", finding.property.name},
                  {"question", or_null(finding.property.question)},
                  {"object", finding.object ? object_json(*finding.object) : Json()}};
    };
    return Json{{"summary", in_one_line(lead)},
                {"advice", lead.property.is_advice},
                {"waived", lead.run().waived},
                {"violations", array_of(cause, breach_json)}};
  });
}

Json property_json(const check::PropertyResult& property) {
  const bool violated = property.verdict == check::Verdict::Violated;
  const Json timelines = array_of(property.timelines, timeline_json);
  const Json shortest = timelines.empty() ? Json() : timelines[0];
  Json offenders = Json::array();
  for (const trace::Timeline& timeline : property.timelines) {
    if (!timeline.objects.empty()) offenders.push_back(object_json(timeline.objects.front()));
  }
  Json json{
      {"name", property.name},
      {"kind", name_of(property.kind)},
      {"verdict", name_of(property.verdict)},
      {"basis", name_of(property.basis)},
      {"undecided", array_of(property.undecided, object_json)},
      {"certified", property.certified},
      {"vacuous", property.vacuous},
      {"note", or_null(property.note)},
      {"rests_on", property.rests_on},
      {"counterexample", violated ? shortest : Json()},
      {"offenders", violated ? offenders : Json::array()},
      {"other_counterexamples", timelines.size() > 1 ? Json(timelines.begin() + 1, timelines.end()) : Json::array()},
      {"witness", violated ? Json() : shortest}};
  if (!property.question.empty()) {
    json["question"] = property.question;
    json["advice"] = property.is_advice;
  }
  if (property.worst_case) {
    json["worst_case"] = property.worst_case == kUnbounded ? Json() : Json(*property.worst_case);
    json["allowed"] = property.allowed;
    if (property.kind == core::PropertyKind::Rate) json["window_ms"] = property.window;
  }
  return json;
}

Json proof_json(const check::Proof& proof) {
  return {{"method", proof.method},
          {"scope", or_null(proof.scope)},
          {"lemmas", proof.lemmas},
          {"invariant", proof.invariant}};
}

Json growth_json(const check::Growth& growth) {
  const auto shares_json = [](const std::vector<check::Growth::Share>& shares, const char* unit) {
    return array_of(shares, [&](const check::Growth::Share& share) {
      return Json{{"name", share.name}, {unit, share.amount}};
    });
  };
  return {{"sampled", growth.sampled},
          {"variables", shares_json(growth.variables, "values")},
          {"actors", shares_json(growth.actors, "percent")},
          {"unfinished", growth.unfinished.empty() ? Json() : Json(growth.unfinished)},
          {"advice", growth.advice}};
}

Json variant_json(const VariantReport& report) {
  const auto expectation_json = [](const Expectation& expectation) {
    return Json{{"property", expectation.property},
                {"expected", expectation.expected},
                {"found", expectation.found},
                {"met", expectation.met()}};
  };
  Json json = check_json(report.check);
  json["passed"] = report.passed();
  json["expectations"] = array_of(report.expectations, expectation_json);
  return json;
}

Json entries_json(const std::vector<Catalogue::Entry>& entries, const char* detail) {
  return array_of(entries, [&](const Catalogue::Entry& entry) {
    Json json{{"name", entry.name}, {"description", entry.description}};
    if (detail != nullptr) json[detail] = entry.detail;
    if (!entry.variants.empty()) json["variants"] = entries_json(entry.variants, nullptr);
    return json;
  });
}

}  // namespace

std::string dump(const Json& json) {
  return with_directions_escaped(json.dump(2, ' ', false, Json::error_handler_t::replace)) + '\n';
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json object_json(const Origin& origin) {
  return {{"kind", origin.kind},
          {"name", origin.name},
          {"namespace", or_null(origin.name_space)},
          {"file", origin.file},
          {"line", origin.line}};
}

Json waiver_json(const gate::Waiver& waiver) {
  constexpr std::array kStatuses{"untested", "stale", "matched", "expired"};
  return {{"waiver", waiver.written.text},
          {"property", waiver.property},
          {"object", waiver.object ? object_json(*waiver.object) : Json()},
          {"status", kStatuses.at(static_cast<size_t>(waiver.status))},
          {"note", or_null(waiver.why)},
          {"reason", or_null(waiver.reason)},
          {"expires", or_null(waiver.expires)}};
}

Json timeline_json(const trace::Timeline& timeline) {
  return {
      {"steps", array_of(timeline.steps, step_json)},
      {"loop_start", timeline.loop_start ? Json(*timeline.loop_start) : Json()},
      {"round_ms", timeline.loop_start.value_or(SIZE_MAX) < timeline.steps.size() ? Json(timeline.round_time) : Json()},
      {"waiting_from", timeline.waiting_from ? Json(*timeline.waiting_from) : Json()},
      {"objects", array_of(timeline.objects, object_json)},
      {"start", changes_json(timeline.start)},
      {"outcome", timeline.outcome},
      {"shortest", timeline.shortest},
      {"waived", timeline.waived},
      {"occasion", or_null(timeline.occasion)},
      {"random_runs", {{"failed", timeline.advice.odds.failed}, {"one_went_well", timeline.advice.odds.can_go_well}}},
      {"changed_fields", array_of(timeline.advice.alterations, alteration_json)},
      {"fields", fields_json(timeline.advice)},
      {"remedies", array_of(timeline.advice.remedies, remedy_json)},
      {"remedies_note", or_null(timeline.advice.note)}};
}

Json check_json(const CheckReport& report) {
  const check::Result& result = report.result;
  const check::Stats& stats = result.stats;
  return {{"format_version", kFormatVersion},
          {"verdict", name_of(report.verdict)},
          {"scenario", or_null(report.scenario)},
          {"variant", or_null(report.variant)},
          {"stopped", or_null(result.stopped)},
          {"stats",
           {{"states", stats.states},
            {"transitions", stats.transitions},
            {"depth", stats.depth},
            {"backend", stats.backend},
            {"threads", stats.threads},
            {"exhaustive", stats.exhaustive},
            {"state_bits", stats.state_bits},
            {"clocks", stats.clocks},
            {"parts", stats.parts},
            {"repeated_parts", stats.repeated_parts},
            {"partial_order", stats.partial_order},
            {"states_resumed", stats.states_resumed},
            {"ranks", std::max<size_t>(stats.states_by_rank.size(), 1)},
            {"states_by_rank", stats.states_by_rank.empty() ? std::vector{stats.states} : stats.states_by_rank},
            {"bytes_sent", stats.bytes_sent},
            {"seconds", report.seconds}}},
          {"growth", result.growth ? growth_json(*result.growth) : Json()},
          {"properties", array_of(result.properties, property_json)},
          {"findings", findings_json(report)},
          {"nodes", array_of(report.nodes, node_json)},
          {"waivers", array_of(report.waivers, waiver_json)},
          {"effort", or_null(report.effort)},
          {"how_checked", result.account},
          {"assumptions", result.assumptions},
          {"limits_reached", result.limits_reached},
          {"never_fired", result.never_fired},
          {"ignored", report.ignored},
          {"warnings", result.warnings}};
}

std::string to_json(const CheckReport& report) { return dump(check_json(report)); }

std::string to_json(const ProofReport& report) {
  Json json = check_json(report.check);
  auto entry = json["properties"].begin();
  for (const check::PropertyResult& property : report.check.result.properties) {
    Json& fields = *entry++;
    fields["proof"] = property.proof ? proof_json(*property.proof) : Json();
    fields["obstacle"] = property.obstacle ? timeline_json(*property.obstacle) : Json();
    fields["shortest"] = property.timelines.empty() ? Json() : Json(property.timelines[0].shortest);
  }
  json["left_to_check"] = report.left_to_check;
  return dump(json);
}

std::string to_json(const TestReport& report) {
  return dump({{"format_version", kFormatVersion},
               {"passed", report.verdict() == check::Verdict::Holds},
               {"variants", array_of(report.variants, variant_json)},
               {"not_run", report.not_run}});
}

std::string to_json(const Catalogue& catalogue) {
  return dump({{"format_version", kFormatVersion},
               {"scenarios", entries_json(catalogue.scenarios, nullptr)},
               {"properties", entries_json(catalogue.properties, "kind")},
               {"parameters", entries_json(catalogue.parameters, "value")},
               {"fields", entries_json(catalogue.fields, "type")},
               {"faults", entries_json(catalogue.faults, nullptr)}});
}

}  // namespace kr::report
