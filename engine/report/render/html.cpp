// The picture in a page that steps through it, with the state beside it.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/render/canvas.hpp"
#include "report/render/picture.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

using PageData = nlohmann::json;

PageData pairs_of(const std::vector<trace::Change>& changes) {
  PageData pairs = PageData::array();
  for (const auto& [variable, value] : changes)
    pairs.push_back(PageData::array({printable(variable), printable(value)}));
  return pairs;
}

PageData data_of(const Story& story) {
  const trace::Timeline& timeline = story.saved->timeline;
  std::vector<trace::Change> state = timeline.start;
  state.insert(state.end(), timeline.state.begin(), timeline.state.end());
  if (story.is_brief) state.clear();
  PageData data{{"state", pairs_of(state)}, {"changes", PageData::array()}, {"rows", PageData::array()}};
  for (const trace::Step& step : timeline.steps)
    data["changes"].push_back(story.is_brief ? PageData::array() : pairs_of(step.changes));
  for (const Row& row : story.rows) {
    const bool is_step = row.kind == Row::Kind::Step;
    const std::string when = is_step ? fmt::format("Step {}, {}", Story::number(row), story.time(row)) : "Not taken";
    const std::string said = row.kind == Row::Kind::Fold
                                 ? "Folded: " + row.text
                                 : fmt::format("{}: {} {}", when, story.lanes[row.lane], row.text);
    data["rows"].push_back({{"said", printable(said)},
                            {"warning", printable(row.warning)},
                            {"taken", row.index + (is_step ? 1 : 0)},
                            {"opens_loop", row.opens_loop}});
  }
  return data;
}

// The common start is a trace of its own, whose lines come first.
std::string script_data(const Figure& figure) {
  PageData data{{"lines", PageData::array()}};
  for (size_t row = 0; figure.start && row < figure.start->rows.size(); ++row) {
    data["lines"].push_back(std::vector<PageData>(figure.stories.size() + 1));
    data["lines"].back()[0] = row;
  }
  for (const Figure::Line& line : figure.lines) {
    PageData& rows = data["lines"].emplace_back(std::vector<PageData>(figure.start ? 1 : 0));
    for (const std::optional<size_t>& row : line) rows.push_back(row ? PageData(*row) : PageData());
  }
  for (const Story* story : figure.parts()) data["traces"].push_back(data_of(*story));
  return script_text(data.dump());
}

std::string section_of(const Story& story) {
  std::string assumptions;
  for (const std::string& assumption : story.saved->assumptions)
    assumptions += fmt::format("<li>{}</li>\n", xml_text(assumption));
  if (!assumptions.empty())
    assumptions = fmt::format("<details><summary>Assumptions</summary><ul>\n{}</ul></details>\n", assumptions);
  return fmt::format(R"(<section>
<h2>{}</h2>
<div aria-live="polite"><p class="said"></p><p class="warning"></p></div>
<table aria-label="State"><tbody></tbody></table>
{}</section>
)",
                     xml_text(story.title), assumptions);
}

}  // namespace

std::string to_html(const Request& request) {
  Picture picture = request.brief ? draw_brief_picture(request) : Picture{compose(request, Detail::Whole)};
  const Figure& figure = picture.figure;
  if (!request.brief) picture.svg = draw_picture(figure, true);
  std::string sections;
  for (const Story* story : figure.parts()) sections += section_of(*story);
  return fmt::format(fmt::runtime(assets().at("page.html")), fmt::arg("title", xml_text(name_of(figure))),
                     fmt::arg("style", assets().at("page.css")), fmt::arg("picture", picture.svg),
                     fmt::arg("sections", sections), fmt::arg("data", script_data(figure)),
                     fmt::arg("script", assets().at("page.js")));
}

}  // namespace kr::drawing
