// A finding as it is told to someone who knows Kubernetes and no model checking: what happens, when, why, what to do
// about it, and only then the timeline.
#pragma once

#include "driver/gate/findings.hpp"

namespace kr::report {

struct Fact {
  std::string label;  // "Checked remedy". Empty for a plain sentence.
  std::string text;
  std::vector<std::string> items{};
};

struct Telling {
  std::string consequence;
  std::vector<Fact> facts;
  std::string timeline;  // As text, with its heading.

  [[nodiscard]] std::string text() const;
};

// `echoes` have the same cause. `word` heads the timeline: "VIOLATED".
Telling tell(const gate::Finding& finding, const std::vector<const gate::Finding*>& echoes, const std::string& word,
             bool verbose);

// Where to look and what to change. Unless `all`, it leaves out what is only near, once the cause is known.
std::vector<Fact> advice_in(const trace::Timeline& timeline, bool all);

// "When a node is drained: Service web has no Ready pod left."
std::string in_one_line(const gate::Finding& finding);

}  // namespace kr::report
