// Lines of a text report. Every line goes through here, so no text from a model or a manifest can break or forge one.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>

#include "base/text.hpp"
#include "report/report.hpp"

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
void add_advice(Page& page, const trace::Timeline& timeline, const std::string& property);

// proofs.cpp
void add_proof(Page& page, const check::PropertyResult& property, bool limited);
void add_obstacle(Page& page, const trace::Timeline& obstacle);
// text.cpp
std::string title_of(const std::string& scenario, const std::string& variant);
void add_title(Page& page, const CheckReport& report);
void add_waivers(Page& page, const std::vector<gate::Waiver>& waivers);
// Why the verdict is not what the properties alone would give. `work` is "check" or "proof".
std::vector<std::string> caveats(const CheckReport& report, std::string_view work);

// verdicts.cpp
void add_timeline(Page& page, const trace::Timeline& timeline);
// The verdict's grounds, or its first counterexample's size, in one line.
std::string gist(const check::PropertyResult& property, bool limited);
// `word` takes the place of VIOLATED.
void add_verdict(Page& page, const check::PropertyResult& property, bool limited, const std::string& word = "");
void add_verdicts(Page& page, const check::Result& result);

}  // namespace kr::report
