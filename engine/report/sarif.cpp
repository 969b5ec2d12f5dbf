// SARIF 2.1.0, for code scanning. Numbers in comments are sections of the standard.
#include <fmt/core.h>
#include <xxhash.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/text.hpp"
#include "driver/gate/questions.hpp"
#include "report/digest.hpp"
#include "report/json.hpp"
#include "report/page.hpp"

namespace kr::report {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char* kRootId = "%SRCROOT%";

// Braces would be placeholders (3.11.5), and "[text](target)" a link (3.11.6).
Json message(std::string text) {
  if (text.find("](") != std::string::npos) {
    for (const char* special : {"\\", "[", "]"}) boost::replace_all(text, special, std::string("\\") + special);
  }
  boost::replace_all(text, "{", "{{");
  boost::replace_all(text, "}", "}}");
  return {{"text", text}};
}

std::string as_uri(const fs::path& path) {
  std::string uri;
  for (const unsigned char byte : path.generic_string()) {
    const bool plain = std::isalnum(byte) != 0 || byte == '/' || byte == '-' || byte == '.' || byte == '_';
    uri += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Site site_of(const Origin& object) { return {object.file, object.line}; }

class Log {
 public:
  explicit Log(const Provenance& provenance) : provenance_(provenance) {}

  void add(const Chapter& chapter) {
    for (const Case& entry : chapter.cases) {
      const size_t rule = rule_for(entry.finding.property, chapter);
      if (entry.is_an_echo || entry.standing > Case::Standing::Tolerated) continue;
      // GitHub makes an alert of every result, whatever its suppressions or its kind.
      if (!entry.waiver.empty() || entry.standing == Case::Standing::Open) {
        notify(entry.waiver.empty() ? "error" : "note",
               titled(chapter, fmt::format("{} ({}): {}", entry.title(), entry.label, entry.gist)));
      } else {
        results_.push_back(result_of(entry, rule, chapter));
      }
    }
    for (const std::string& doubt : chapter.doubts) notify("error", titled(chapter, doubt));
    for (const Chapter::Note& note : chapter.notes) {
      if (!note.prominent) continue;
      for (const std::string& line : note.lines)
        notify("note", titled(chapter, fmt::format("{}: {}", note.title, line)));
    }
  }

  void notify(const char* level, const std::string& text) {
    notifications_.push_back({{"level", level}, {"message", message(printable(text))}});
  }

  [[nodiscard]] Json run(const Digest& digest) const {
    const Json driver{{"name", "kuberace"}, {"version", provenance_.version}, {"rules", rules_}};
    // GitHub rejects the upload of a run that is not successful, and its findings with it.
    const Json invocation{{"executionSuccessful", true}, {"toolExecutionNotifications", notifications_}};
    return {{"tool", {{"driver", driver}}},
            {"originalUriBaseIds", {{kRootId, {{"uri", "file://" + as_uri(provenance_.root / "")}}}}},
            {"invocations", Json::array({invocation})},
            {"results", results_},
            {"properties", {{"command", digest.command}, {"verdict", name_of(digest.verdict)}}}};
  }

 private:
  static std::string titled(const Chapter& chapter, const std::string& text) {
    return chapter.variant.empty() ? text : fmt::format("In variant {}: {}", chapter.variant, text);
  }

  size_t rule_for(const check::PropertyResult& property, const Chapter& chapter) {
    const auto [known, is_new] = rule_indices_.emplace(property.name, rules_.size());
    if (!is_new) return known->second;
    const auto declared = chapter.sites.properties.find(property.name);
    const bool explained = declared != chapter.sites.properties.end() && !declared->second.comment.empty();
    const Json description = message(explained ? printable(declared->second.comment) : property.name);
    rules_.push_back({{"id", property.name},
                      {"shortDescription", description},
                      {"fullDescription", description},
                      {"help", description},
                      {"defaultConfiguration", {{"level", "error"}}},
                      {"properties", {{"tags", Json::array({name_of(property.kind)})}}}});
    return known->second;
  }

  // What is built into the program is in no repository.
  [[nodiscard]] std::optional<Site> on_disk(Site site) const {
    if (!site.in_library) return site;
    if (!provenance_.library) return {};
    return Site{(fs::path(*provenance_.library) / site.file).string(), site.line};
  }

  [[nodiscard]] Json location_at(const Site& site) const {
    std::error_code ignored;
    Json artifact{{"uri", as_uri(site.file)}};
    if (fs::exists(site.file, ignored)) {
      const fs::path whole = fs::absolute(site.file, ignored).lexically_normal();
      fs::path relative = whole.lexically_relative(provenance_.root);
      const auto is_outside = [&] { return relative.empty() || *relative.begin() == ".."; };
      if (is_outside()) relative = fs::relative(whole, provenance_.root, ignored);
      artifact = is_outside() ? Json{{"uri", "file://" + as_uri(whole)}}
                              : Json{{"uri", as_uri(relative)}, {"uriBaseId", kRootId}};
    }
    return {
        {"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", std::max(site.line, 1)}}}}}};
  }

  [[nodiscard]] Json location_at(const Site& site, const std::string& text) const {
    Json location = location_at(site);
    location["message"] = message(printable(text));
    return location;
  }

  [[nodiscard]] Site home_of(const Case& entry, const Chapter& chapter) const {
    if (entry.site) return *entry.site;
    // A pull request shows an alert only beside a line that it changes.
    for (const trace::Timeline& run : entry.finding.property.timelines) {
      const Advice& advice = run.advice;
      if (!advice.alterations.empty() && !advice.alterations[0].is_removed)
        return site_of(advice.alterations[0].field.object);
      if (!run.occasion.empty() && !advice.causes.empty()) return site_of(advice.causes[0].object);
    }
    if (entry.finding.object && !entry.finding.object->file.empty()) return site_of(*entry.finding.object);
    const auto declared = chapter.sites.properties.find(entry.finding.property.name);
    const Site input{chapter.sites.input, 1};
    return declared == chapter.sites.properties.end() ? input : on_disk(declared->second.site).value_or(input);
  }

  [[nodiscard]] Json flow_of(const trace::Timeline& timeline, const Site& home, const Sites& sites) const {
    Json steps = Json::array();
    constexpr size_t kMostSteps = 999;  // GitHub shows 1,000 places of a result, and rejects 10,000.
    for (size_t index = timeline.steps.size() - std::min(timeline.steps.size(), kMostSteps);
         index < timeline.steps.size(); ++index) {
      const trace::Step& step = timeline.steps[index];
      const auto declared = sites.steps.find(step.id);
      const std::string text =
          fmt::format("+{} {}: {}{}{}", format_duration(step.time), step.actor, step.text,
                      step.stale.empty() ? "" : " (stale: " + step.stale + ")",
                      timeline.loop_start == index ? " (from here, the steps repeat for ever)" : "");
      const Site site = declared == sites.steps.end() ? home : on_disk(declared->second).value_or(home);
      steps.push_back({{"location", location_at(site, text)},
                       {"executionOrder", index + 1},
                       {"importance", step.stale.empty() ? "important" : "essential"}});
    }
    steps.push_back({{"location", location_at(home, timeline.outcome.empty() ? "The end." : timeline.outcome)},
                     {"executionOrder", timeline.steps.size() + 1},
                     {"importance", "essential"}});
    return {{"threadFlows", Json::array({{{"locations", steps}}})}};
  }

  [[nodiscard]] Json related_to(const trace::Timeline& timeline) const {
    constexpr size_t kMostRelated = 50;
    Json related = Json::array();
    const auto relate = [&](const Origin& object, const std::string& text) {
      related.push_back(location_at(site_of(object), text));
      related.back()["id"] = related.size();
    };
    for (const Citation& cause : timeline.advice.causes) relate(cause.object, "Leads to it: " + cause.path);
    for (size_t index = 1; index < std::min(timeline.objects.size(), kMostRelated); ++index)
      relate(timeline.objects[index], "Also involved: " + gate::reference_to(timeline.objects[index]));
    return related;
  }

  static std::string text_of(const Case& entry) {
    if (!entry.telling) return printable(fmt::format("{} ({}): {}", entry.name(), entry.label, entry.gist));
    Page page;
    page.line("{}", gate::without_places(entry.telling->consequence));
    add_facts(page, entry.telling->facts);
    return page.text.substr(0, page.text.size() - 1);
  }

  Json result_of(const Case& entry, size_t rule, const Chapter& chapter) {
    const check::PropertyResult& property = entry.finding.property;
    const trace::Timeline* timeline = property.timelines.empty() ? nullptr : property.timelines.data();
    const Site home = home_of(entry, chapter);
    // It has no path, line or step in it, so it outlasts edits. One object can offend in several versions.
    std::string identity = (chapter.variant.empty() ? "" : chapter.variant + '/') + entry.name();
    if (!property.question.empty()) identity += fmt::format("/{}", gate::kin_of(property.question));
    const int use = ++uses_[identity];
    Json result{
        {"ruleId", property.name},
        {"ruleIndex", rule},
        {"kind", "fail"},
        {"level", entry.standing == Case::Standing::Failed ? "error" : "note"},
        {"message", message(titled(chapter, text_of(entry)))},
        {"locations", Json::array({location_at(home)})},
        // GitHub reads only the first.
        {"partialFingerprints",
         {{"primaryLocationLineHash", fmt::format("{:016x}:{}", XXH3_64bits(identity.data(), identity.size()), use)},
          {"kuberaceFinding/v1", fmt::format("{}#{}", identity, use)}}}};
    if (timeline != nullptr) {
      result["codeFlows"] = Json::array({flow_of(*timeline, home, chapter.sites)});
      result["relatedLocations"] = related_to(*timeline);
    }
    if (entry.is_new) result["baselineState"] = *entry.is_new ? "new" : "unchanged";
    return result;
  }

  const Provenance& provenance_;
  Json rules_ = Json::array();
  Json results_ = Json::array();
  Json notifications_ = Json::array();
  std::map<std::string, size_t> rule_indices_;
  std::map<std::string, int> uses_;
};

}  // namespace

std::string to_sarif(const Digest& digest, const Provenance& provenance) {
  Log log(provenance);
  for (const Chapter& chapter : digest.chapters) log.add(chapter);
  for (const std::string& warning : digest.warnings) log.notify("warning", warning);
  return dump({{"$schema", kSchema}, {"version", "2.1.0"}, {"runs", Json::array({log.run(digest)})}});
}

}  // namespace kr::report
