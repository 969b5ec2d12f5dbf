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
void add_title(Page& page, const CheckReport& report);

// verdicts.cpp
void add_timeline(Page& page, const trace::Timeline& timeline);
void add_verdicts(Page& page, const check::Result& result);

}  // namespace kr::report
