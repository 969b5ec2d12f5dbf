// Lines of a text report. Every line goes through here, so no text from a model or a manifest can break or forge one.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>

#include "base/text.hpp"
#include "report/report.hpp"
#include "report/telling.hpp"

namespace kr::report {

class Page {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    std::string next = printable(fmt::format(format, std::forward<Arguments>(arguments)...));
    next.erase(next.find_last_not_of(' ') + 1);
    text += next + '\n';
  }

  void section(std::string_view title, const std::vector<std::string>& items) {
    if (!items.empty()) line("{}:", title);
    for (const std::string& item : items) line("  {}", item);
  }

  std::string text;
  std::map<std::string, std::string> advice_given{};  // With the property under which each first stands.
};

template <class Items, class Text>
size_t widest(const Items& items, Text text_of) {
  size_t width = 0;
  for (const auto& item : items) width = std::max(width, std::invoke(text_of, item).size());
  return width;
}

// advice.cpp
void add_facts(Page& page, const std::vector<Fact>& facts);
void add_advice(Page& page, const trace::Timeline& timeline, const std::string& property);

// proofs.cpp
void add_proof(Page& page, const check::PropertyResult& property, bool limited);
void add_obstacle(Page& page, const trace::Timeline& obstacle);

// review.cpp
std::string review_text(const CheckReport& report);
constexpr const char* kNodesTitle = "A drain of each node";
// "blocked", and "by Deployment web. The drain never ...".
const char* word_for(const review::NodeVerdict& node);
std::string reason_for(const review::NodeVerdict& node);
std::vector<std::string> lines_on_nodes(const CheckReport& report);
// "a rollout of each app, a drain of each node"
std::string questions_in(const check::Result& result);

// text.cpp
// Of an assumption: "scheduler_lag=1s".
bool is_a_setting(const std::string& line);
std::string title_of(const std::string& scenario, const std::string& variant);
void add_title(Page& page, const CheckReport& report);
void add_waivers(Page& page, const std::vector<gate::Waiver>& waivers);
// Why the verdict is not what the properties alone would give. `work` is "check" or "proof".
std::vector<std::string> caveats(const CheckReport& report, std::string_view work);

// verdicts.cpp
// The first so many are folded into a line.
void add_steps(Page& page, const trace::Timeline& timeline, size_t folded = 0);
// With its outcome.
void add_timeline(Page& page, const trace::Timeline& timeline);
// "12 steps, shortest possible, certified by Z3"
std::string warranted_gist(const check::PropertyResult& property, const trace::Timeline& timeline);
// Of a property that has no counterexample, with none of the terms of model checking.
std::string plain_gist(const check::PropertyResult& property, bool limited);
// The verdict's grounds, or its first counterexample's size, in one line.
std::string gist(const check::PropertyResult& property, bool limited);
// `word` takes the place of VIOLATED.
void add_verdict(Page& page, const check::PropertyResult& property, bool limited, const std::string& word = "");
void add_verdicts(Page& page, const check::Result& result);

}  // namespace kr::report
