// Plain text, laid out as a report's timeline is, with each step's changes under it.
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/render/measure.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

using Block = std::vector<std::string>;

constexpr Font kCell{Font::Face::Terminal, 1};
constexpr int kColumnWidth = 76;
constexpr int kNoLimit = 1 << 20;

std::string padding(std::string_view text, int width) {
  std::string spaces(std::max(0, width - width_of(text, kCell)), ' ');
  return spaces;
}

// One story's lines, wrapped to a width.
class TextColumn {
 public:
  TextColumn(const Story& story, int width) : story_(&story), width_(width) {
    for (const Row& row : story.rows) time_width_ = std::max(time_width_, width_of(story.time(row), kCell));
    for (const std::string& lane : story.lanes) actor_width_ = std::max(actor_width_, width_of(lane, kCell));
  }

  [[nodiscard]] Block title() const {
    Block block;
    add(block, "", story_->description.empty() ? story_->title : story_->title + ": " + story_->description);
    block.emplace_back();
    return block;
  }

  [[nodiscard]] Block verdict() const {
    Block block;
    add(block, "", story_->headline() + "   " + story_->summary);
    for (const std::string& sentence : story_->opening) add(block, "   ", sentence);
    return block;
  }

  [[nodiscard]] Block row(size_t index) const {
    const Row& row = story_->rows[index];
    Block block;
    if (row.opens_loop) add(block, "      ", story_->loop + ':');
    if (row.kind == Row::Kind::Fold) {
      add(block, "      ", "... " + row.text + " ...");
      return block;
    }
    const std::string time = story_->time(row);
    const std::string& actor = story_->lanes[row.lane];
    const std::string margin =
        fmt::format("{:>4}  {}{}  {}{}  ", (row.kind == Row::Kind::Step ? "" : "x ") + Story::number(row),
                    padding(time, time_width_), time, printable(actor), padding(actor, actor_width_));
    Block words{row.text, row.warning, row.remark};
    std::erase(words, "");
    add(block, margin, join(words, "     "));
    const std::string indent(width_of(margin, kCell) + 2, ' ');
    for (const std::string& change : story_->changes(row)) add(block, indent, change);
    return block;
  }

  [[nodiscard]] Block ending() const {
    Block block;
    for (const std::string& sentence : story_->closing) add(block, "", sentence);
    if (!story_->hidden.empty()) add(block, "", story_->hidden);
    return block;
  }

 private:
  void add(Block& block, const std::string& margin, const std::string& text) const {
    constexpr int kNarrowest = 30;
    const int indent = width_of(margin, kCell);
    const Block lines = wrap(text, kCell, std::max(kNarrowest, width_ - indent));
    block.push_back(margin + (lines.empty() ? "" : lines[0]));
    for (size_t line = 1; line < lines.size(); ++line) block.push_back(std::string(indent, ' ') + lines[line]);
  }

  const Story* story_;
  int width_;
  int time_width_ = 0;
  int actor_width_ = 0;
};

// Each band has a block for each column.
std::string paste(const std::vector<std::vector<Block>>& bands) {
  std::vector<int> widths(bands.at(0).size());
  for (const std::vector<Block>& band : bands) {
    for (size_t column = 0; column + 1 < band.size(); ++column) {
      for (const std::string& line : band[column]) widths[column] = std::max(widths[column], width_of(line, kCell));
    }
  }
  std::string text;
  for (const std::vector<Block>& band : bands) {
    const size_t height = std::ranges::max_element(band, {}, &Block::size)->size();
    for (size_t line = 0; line < height; ++line) {
      Block cells;
      for (const Block& block : band) {
        const std::string cell = line < block.size() ? block[line] : "";
        cells.push_back(cell + padding(cell, widths[cells.size()]));
      }
      const std::string whole = join(cells, "  |  ");
      text += whole.substr(0, whole.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text;
}

}  // namespace

std::string to_text(const Request& request) {
  const Figure figure = compose(request, Detail::Focused);
  std::vector<std::vector<Block>> bands(figure.lines.size() + 3);
  for (size_t index = 0; index < figure.stories.size(); ++index) {
    const TextColumn column(figure.stories[index], figure.stories.size() == 1 ? kNoLimit : kColumnWidth);
    auto band = bands.begin();
    (band++)->push_back(column.title());
    (band++)->push_back(column.verdict());
    for (const Figure::Line& line : figure.lines) (band++)->push_back(line[index] ? column.row(*line[index]) : Block());
    band->push_back(column.ending());
  }
  std::string text = figure.title.empty() ? "" : printable(figure.title) + "\n\n";
  if (figure.start) {
    const TextColumn column(*figure.start, kNoLimit);
    text += figure.start->title + ":\n";
    for (size_t row = 0; row < figure.start->rows.size(); ++row) text += paste({{column.row(row)}});
    text += '\n';
  }
  return text + paste(bands);
}

}  // namespace kr::drawing
