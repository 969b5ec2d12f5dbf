// One page for a whole report. Its words are in the markup; the script adds the timelines and the map.
#include "report/cluster_map.hpp"
#include "report/page.hpp"
#include "report/render/canvas.hpp"

namespace kr::report {
namespace {

using drawing::xml_text;
using Standing = Case::Standing;

const char* tone_of(Standing standing) {
  constexpr std::array kTones{"bad", "open", "quiet", "quiet", "quiet", "good"};
  return kTones.at(static_cast<size_t>(standing));
}

const char* tone_of(check::Verdict verdict) {
  constexpr std::array kTones{"good", "bad", "open"};
  return kTones.at(static_cast<size_t>(verdict));
}

std::string badge(const char* tone, std::string_view word) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", tone, xml_text(word));
}

std::string html_list(const std::vector<std::string>& lines) {
  std::string items;
  for (const std::string& line : lines) items += fmt::format("<li>{}</li>\n", xml_text(line));
  return items.empty() ? "" : fmt::format("<ul>\n{}</ul>\n", items);
}

std::string html_facts(const std::vector<Fact>& facts) {
  std::string items;
  for (const Fact& fact : facts) {
    items +=
        fmt::format("<li>{}{}{}</li>\n", fact.label.empty() ? "" : "<strong>" + xml_text(fact.label) + ":</strong> ",
                    xml_text(fact.text), html_list(fact.items));
  }
  return items.empty() ? "" : fmt::format("<ul class=\"facts\">\n{}</ul>\n", items);
}

std::string disclosure(std::string_view title, size_t count, const std::string& body, bool is_open) {
  if (count == 0) return {};
  return fmt::format("<details{}><summary>{} ({})</summary>\n{}</details>\n", is_open ? " open" : "", xml_text(title),
                     count, body);
}

std::string node_table(const std::vector<review::NodeVerdict>& nodes) {
  std::vector<review::NodeVerdict> worst_first = nodes;
  std::stable_partition(worst_first.begin(), worst_first.end(),
                        [](const auto& node) { return node.verdict != check::Verdict::Holds; });
  std::string rows;
  for (const review::NodeVerdict& node : worst_first) {
    rows += fmt::format("<tr><td>{}</td><th>{}</th><td>{}</td></tr>\n", badge(tone_of(node.verdict), word_for(node)),
                        xml_text(node.node), xml_text(reason_for(node)));
  }
  return disclosure(kNodesTitle, nodes.size(), fmt::format("<table class=\"nodes\">\n{}</table>\n", rows), true);
}

class Sheet {
 public:
  void add(const Chapter& chapter) {
    data_["maps"].push_back(map_json(chapter));
    if (!chapter.title.empty()) markup_ += fmt::format("<h2>{}</h2>\n", xml_text(chapter.title));
    for (const std::string& doubt : chapter.doubts) add_warning(doubt);
    std::vector<const Case*> rest;
    for (const Case& entry : chapter.cases) {
      if (entry.is_an_echo) continue;
      if (entry.finding.property.timelines.empty()) {
        rest.push_back(&entry);
      } else {
        add_finding(entry);
      }
    }
    add_table(
        "Undecided", rest, [](Standing standing) { return standing == Standing::Open; }, true);
    add_table(
        "Failed", rest, [](Standing standing) { return standing == Standing::Failed; }, true);
    markup_ += node_table(chapter.nodes);
    add_table(
        "Other properties", rest, [](Standing standing) { return standing > Standing::Open; },
        chapter.questions.empty());
    if (!chapter.questions.empty()) markup_ += fmt::format("<p>It asked about {}.</p>\n", chapter.questions);
    for (const Chapter::Note& note : chapter.notes) {
      if (note.title != kNodesTitle)
        markup_ += disclosure(note.title, note.lines.size(), html_list(note.lines), note.prominent);
    }
  }

  void add_warning(const std::string& text) { markup_ += fmt::format("<p class=\"doubt\">{}</p>\n", xml_text(text)); }
  void add_warnings(const std::vector<std::string>& warnings) {
    markup_ += disclosure("Warnings", warnings.size(), html_list(warnings), false);
  }

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] std::string data() const { return drawing::script_text(data_.dump()); }

 private:
  void add_finding(const Case& entry) {
    Json& run = data_["runs"].emplace_back(run_json(entry.finding));
    run["map"] = data_["maps"].size() - 1;
    std::vector<Fact> facts = entry.telling ? entry.telling->facts : std::vector<Fact>();
    if (!entry.waiver.empty()) facts.push_back({"Waived by", entry.waiver});
    markup_ += fmt::format(R"(<details class="finding {}"><summary>{} {} <code>{}</code></summary>
{}<div class="timeline"></div>
</details>
)",
                           tone_of(entry.standing), badge(tone_of(entry.standing), entry.label), xml_text(entry.gist),
                           xml_text(entry.title()), html_facts(facts));
  }

  void add_table(const char* title, const std::vector<const Case*>& cases, bool (*belongs)(Standing), bool is_open) {
    std::string rows;
    size_t count = 0;
    for (const Case* entry : cases) {
      if (!belongs(entry->standing)) continue;
      ++count;
      rows +=
          fmt::format("<tr><td>{}</td><th><code>{}</code></th><td>{}</td></tr>\n",
                      badge(tone_of(entry->standing), entry->label), xml_text(entry->title()), xml_text(entry->gist));
    }
    markup_ += disclosure(title, count, fmt::format("<table>\n{}</table>\n", rows), is_open);
  }

  std::string markup_;
  Json data_{{"maps", Json::array()}, {"runs", Json::array()}};
};

}  // namespace

std::string to_html(const Digest& digest) {
  Sheet sheet;
  for (const Chapter& chapter : digest.chapters) sheet.add(chapter);
  sheet.add_warnings(digest.warnings);
  const std::map<std::string, std::string> assets = drawing::assets();
  return fmt::format(fmt::runtime(assets.at("report.html")),
                     fmt::arg("title", xml_text(fmt::format("kuberace {} {}", digest.command, digest.headline))),
                     fmt::arg("tone", tone_of(digest.verdict)), fmt::arg("style", assets.at("report.css")),
                     fmt::arg("report", sheet.markup()), fmt::arg("data", sheet.data()),
                     fmt::arg("script", assets.at("report.js")));
}

}  // namespace kr::report
