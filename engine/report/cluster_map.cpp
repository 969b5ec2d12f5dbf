#include "report/cluster_map.hpp"

#include "check/saving.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "report/page.hpp"
#include "report/render/figure.hpp"

namespace kr::report {
namespace {

// "pod[web-0].phase" is ["pod", "web-0", "phase", value]. These are the objects of models/api.kr. The cloud's
// machine counts as a field of its node.
Json edits_json(const std::vector<trace::Change>& changes) {
  Json edits = Json::array();
  for (const auto& [variable, value] : changes) {
    const size_t open = variable.find('[');
    const size_t close = variable.find("].");
    const std::string kind = variable.substr(0, open);
    if (kind == "machine" && variable.ends_with(']')) {
      edits.push_back(Json::array(
          {"node", printable(variable.substr(open + 1, variable.size() - open - 2)), kind, printable(value)}));
    }
    if (close == std::string::npos || !is_one_of(kind, {"pod", "node"})) continue;
    edits.push_back(Json::array({kind, printable(variable.substr(open + 1, close - open - 1)),
                                 printable(variable.substr(close + 2)), printable(value)}));
  }
  return edits;
}

}  // namespace

Json map_json(const Chapter& chapter) {
  if (!chapter.cluster) return {};
  std::map<std::string, std::string> verdicts;
  for (const review::NodeVerdict& node : chapter.nodes) verdicts[node.node] = word_for(node);
  Json map{{"nodes", Json::array()}, {"pods", Json::array()}};
  for (const kube::Node& node : chapter.cluster->nodes) {
    // A review makes up other nodes for each question, so those are known only from its runs.
    if (node.spare || (is_made_up(node) && !chapter.questions.empty())) continue;
    map["nodes"].push_back({{"name", printable(node.name)},
                            {"verdict", verdicts[node.name]},
                            {"cordoned", node.cordoned},
                            {"machine", node.lost ? "Lost" : "Up"}});
  }
  for (const kube::PodSlot& pod : chapter.cluster->pods) {
    if (!pod.start) continue;
    map["pods"].push_back({{"name", printable(pod.name)},
                           {"node", printable(pod.start->node_name)},
                           {"running", pod.start->running},
                           {"ready", pod.start->ready},
                           {"terminating", pod.start->terminating}});
  }
  return map;
}

Json run_json(const gate::Finding& finding) {
  const trace::Saved saved = check::saved_from(finding.property, finding.run());
  const trace::Timeline& timeline = saved.timeline;
  const drawing::Story story = drawing::tell(saved, {}, drawing::Detail::Whole);
  const drawing::Essence essence =
      drawing::essence_of(saved, std::vector<bool>(timeline.steps.size(), true), drawing::kBriefSteps);
  std::vector<trace::Change> start = timeline.start;
  start.insert(start.end(), timeline.state.begin(), timeline.state.end());
  Json run{{"start", edits_json(start)}, {"steps", Json::array()}, {"closing", printable(join(story.closing, " "))}};
  for (const drawing::Row& row : story.rows) {
    const trace::Step& step = story.step(row);
    run["steps"].push_back({{"time", story.time(row)},
                            {"actor", printable(step.actor)},
                            {"text", printable(row.remark.empty() ? row.text : row.text + " (" + row.remark + ')')},
                            {"warning", printable(row.warning)},
                            {"loop", row.opens_loop ? story.loop : ""},
                            {"kept", static_cast<bool>(essence.kept[row.index])},
                            {"edits", edits_json(step.changes)}});
  }
  return run;
}

}  // namespace kr::report
