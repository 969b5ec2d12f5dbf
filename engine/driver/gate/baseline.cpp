#include "driver/gate/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/direction.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "driver/gate/causes.hpp"
#include "driver/gate/questions.hpp"
#include "kube/yaml/field.hpp"

namespace kr::gate {
namespace {

constexpr const char* kFormat = "kuberace-baseline";
constexpr const char* kAnyObject = "*";
constexpr std::chrono::days kUsualTerm{90};

std::string text_of(Day day) {
  const std::chrono::year_month_day date(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

Day read_day(const kube::Field& field) {
  const std::string text = field.required().text();
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  char dash = 0;
  std::istringstream(text) >> year >> dash >> month >> dash >> day;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  if (!date.ok() || text_of(date) != text) field.fail("bad-value", "must be a date", "write it as in 2030-12-31");
  return date;
}

std::string filled(const kube::Field& field) {
  if (field.required().empty()) field.fail("bad-value", "must not be empty");
  return field.text();
}

Waiver read_entry(const kube::Field& entry, Day today) {
  entry.allow_only({"object", "property", "questions", "causes", "reason", "expires"});
  const std::string property = filled(entry["property"]);
  const bool whole = filled(entry["object"]) == kAnyObject;
  Waiver waiver{{whole ? property : property + ':' + entry["object"].text(), entry.span()}, property, whole};
  for (const kube::Field& question : entry["questions"].items())
    waiver.questions.push_back(question.required().one_of({kQuestions.begin(), kQuestions.end()}));
  waiver.causes = entry["causes"].texts();
  waiver.reason = filled(entry["reason"]);
  const Day last = read_day(entry["expires"]);
  waiver.expires = text_of(last);
  if (last < today) waiver.status = Waiver::Status::Expired;
  return waiver;
}

// JSON's strings are YAML's too.
std::string in_quotes(const std::string& text) {
  return with_directions_escaped(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string object_in(const Waiver& waiver) {
  return waiver.whole ? kAnyObject : waiver.written.text.substr(waiver.property.size() + 1);
}

// The findings of one property and object share an entry.
void enter(const Finding& finding, Day today, std::vector<Waiver>& entries) {
  const check::PropertyResult& property = finding.property;
  const std::optional<Origin>& object = finding.object;
  const std::string place = object && !object->name_space.empty() ? object->name_space + '/' : "";
  const std::string text = property.name + (object ? fmt::format(":{}/{}{}", object->kind, place, object->name) : "");
  auto entry = std::ranges::find(entries, text, [](const Waiver& each) { return each.written.text; });
  if (entry == entries.end()) {
    entry = entries.insert(entry, {.written = {text},
                                   .property = property.name,
                                   .whole = !object,
                                   .object = object,
                                   .reason = "Known on " + text_of(today),
                                   .expires = text_of(today + kUsualTerm)});
  }
  const auto add = [](std::vector<std::string>& list, const std::string& item) {
    if (!item.empty() && std::ranges::count(list, item) == 0) list.push_back(item);
  };
  add(entry->questions, property.question);
  if (!object) return;
  for (const std::string& field : fields_behind(finding.run())) add(entry->causes, field);
}

}  // namespace

std::vector<Waiver> read_baseline(const std::string& path, Day today) {
  const std::vector<kube::Field> documents = kube::documents_in(Files().load({path}));
  if (documents.size() != 1 || !documents[0].is_mapping() || documents[0]["format"].text() != kFormat) {
    refuse("bad-baseline", fmt::format("'{}' is not a baseline", path), {},
           fmt::format("one is a single YAML document that starts with 'format: {}'", kFormat));
  }
  const kube::Field& root = documents[0];
  if (root["format_version"].required().integer() != 1)
    root["format_version"].fail("bad-baseline", "is not 1, so a later release of kuberace wrote this");
  root.allow_only({"format", "format_version", "findings"});
  std::vector<Waiver> waivers;
  for (const kube::Field& entry : root["findings"].required().items()) waivers.push_back(read_entry(entry, today));
  return waivers;
}

std::vector<Waiver> entries_for(const check::Result& result, const std::vector<Waiver>& known, Day today) {
  std::vector<Waiver> entries;
  for (const check::PropertyResult& property : result.properties) {
    if (property.verdict != check::Verdict::Violated || property.is_advice) continue;
    for (const Finding& finding : split(property)) {
      const auto is_about_it = [&](const Waiver& waiver) { return waiver.is_for(property, finding.object); };
      if (std::ranges::any_of(known, is_about_it) || std::ranges::any_of(entries, is_about_it)) continue;
      enter(finding, today, entries);
    }
  }
  return entries;
}

std::string baseline_text(std::vector<Waiver> waivers) {
  std::erase_if(waivers,
                [](const Waiver& waiver) { return waiver.expires.empty() || waiver.status == Waiver::Status::Stale; });
  std::ranges::stable_sort(waivers, {},
                           [](const Waiver& waiver) { return std::pair(object_in(waiver), waiver.property); });
  std::string text = fmt::format("format: {}\nformat_version: 1\nfindings:{}\n", kFormat, waivers.empty() ? " []" : "");
  for (const Waiver& waiver : waivers) {
    std::vector<std::string> lines{"object: " + in_quotes(object_in(waiver)), "property: " + waiver.property};
    if (!waiver.questions.empty()) lines.push_back(fmt::format("questions: [{}]", join(waiver.questions)));
    if (!waiver.causes.empty()) lines.emplace_back("causes:");
    for (const std::string& cause : waiver.causes) lines.push_back("  - " + in_quotes(cause));
    lines.insert(lines.end(), {"reason: " + in_quotes(waiver.reason), "expires: " + waiver.expires});
    text += fmt::format("  - {}\n", join(lines, "\n    "));
  }
  return text;
}

}  // namespace kr::gate
