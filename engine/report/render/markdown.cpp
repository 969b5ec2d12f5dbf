// A table, in GitHub's Markdown.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/render/render.hpp"

namespace kr::drawing {
namespace {

using Cells = std::vector<std::string>;

// Safe in a table's cell, a heading or a paragraph.
std::string markdown_text(std::string_view raw) {
  constexpr std::string_view kMarkup = "\\`*_[]<>&|~$#";
  std::string text = printable(raw);
  text.erase(0, text.find_first_not_of(' '));
  const auto is_word = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  const size_t after_digits = text.find_first_not_of("0123456789");
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool is_markup =
        kMarkup.find(letter) != std::string_view::npos && !(letter == '_' && is_word(at - 1) && is_word(at + 1));
    const bool opens_block =
        at == after_digits && std::string_view(at == 0 ? "-+=" : ".)").find(letter) != std::string_view::npos;
    const bool makes_link = text.compare(at, 3, "://") == 0 || (at >= 3 && text.compare(at - 3, 4, "www.") == 0);
    if (is_markup || opens_block || makes_link) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// A code span has no escapes, so one with any of these in it would end early or split the cell.
std::string markdown_code(const std::string& text) {
  return text.find_first_of("`|\\") == std::string::npos ? '`' + printable(text) + '`' : markdown_text(text);
}

std::string table_row(const Cells& cells) { return fmt::format("| {} |\n", join(cells, " | ")); }

std::string step_cell(const Story& story, const Row& row) {
  Cells lines;
  if (row.opens_loop) lines.push_back(fmt::format("↻ **{}:**", markdown_text(story.loop)));
  lines.push_back(fmt::format("{}{}", row.kind == Row::Kind::Refused ? "✕ " : "", markdown_text(row.text)));
  if (!row.warning.empty()) lines.push_back("⚠ " + markdown_text(row.warning));
  if (!row.remark.empty()) lines.push_back(fmt::format("*{}*", row.remark));
  return join(lines, "<br>");
}

Cells cells_of(const Story& story, const Row& row) {
  Cells changes;
  for (const std::string& change : story.changes(row)) changes.push_back(markdown_code(change));
  return {Story::number(row) + (row.in_loop ? " ↻" : ""), story.time(row),
          row.kind == Row::Kind::Fold ? "…" : markdown_text(story.lanes[row.lane]), step_cell(story, row),
          join(changes, "<br>")};
}

std::string verdict_line(const Story& story) {
  return fmt::format("**{}** {}: {}", story.verdict, markdown_text(story.saved->property),
                     markdown_text(story.summary));
}

Cells escaped_each(Cells sentences) {
  std::erase(sentences, "");
  std::ranges::transform(sentences, sentences.begin(), markdown_text);
  return sentences;
}

Cells ending_of(const Story& story) {
  Cells sentences = story.closing;
  sentences.push_back(story.hidden);
  return escaped_each(sentences);
}

std::string table_of(const Story& story) {
  std::vector<Cells> table{{"Step", "Time", "Actor", "What happens", "What changes"},
                           {"--:", "--:", "---", "---", "---"}};
  for (const Row& row : story.rows) table.push_back(cells_of(story, row));
  std::string text;
  for (Cells& row : table) {
    if (story.is_brief) row.pop_back();
    text += table_row(row);
  }
  return text;
}

std::string one_story(const Story& story) {
  std::string text = fmt::format("### {}\n\n", markdown_text(story.title));
  if (!story.description.empty()) text += markdown_text(story.description) + "\n\n";
  text += verdict_line(story) + "\n\n";
  for (const std::string& sentence : escaped_each(story.opening)) text += sentence + "\n\n";
  text += table_of(story);
  for (const std::string& sentence : ending_of(story)) text += '\n' + sentence + '\n';
  return text;
}

std::string side_by_side(const Figure& figure) {
  std::vector<Cells> table(figure.lines.size() + 4);
  for (size_t column = 0; column < figure.stories.size(); ++column) {
    const Story& story = figure.stories[column];
    auto row = table.begin();
    (row++)->push_back(markdown_text(story.title));
    (row++)->emplace_back("---");
    Cells opening = escaped_each(story.opening);
    opening.insert(opening.begin(), verdict_line(story));
    (row++)->push_back(join(opening, "<br>"));
    for (const Figure::Line& line : figure.lines) {
      std::string& cell = (row++)->emplace_back();
      if (!line[column]) continue;
      Cells parts = cells_of(story, story.rows[*line[column]]);
      const std::string changes = parts.back().empty() ? "" : "<br>" + parts.back();
      parts.pop_back();
      if (!parts[0].empty()) parts[0] = fmt::format("**{}**", parts[0]);
      parts[2] += ':';
      std::erase(parts, "");
      cell = join(parts, " ") + changes;
    }
    row->push_back(join(ending_of(story), "<br>"));
  }
  std::string text = figure.title.empty() ? "" : fmt::format("### {}\n\n", markdown_text(figure.title));
  if (figure.start) text += fmt::format("{}:\n\n{}\n", figure.start->title, table_of(*figure.start));
  for (const Cells& row : table) text += table_row(row);
  return text;
}

}  // namespace

std::string to_markdown(const Request& request) {
  const Figure figure = compose(request, Detail::Folded);
  return figure.stories.size() == 1 ? one_story(figure.stories[0]) : side_by_side(figure);
}

}  // namespace kr::drawing
