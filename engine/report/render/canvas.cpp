#include "report/render/canvas.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace kr::drawing {
namespace {

// `distance` from `from`, on the way to `to`.
Point toward(Point from, Point to, int distance) {
  return {from.x + std::clamp(to.x - from.x, -1, 1) * distance, from.y + std::clamp(to.y - from.y, -1, 1) * distance};
}

int distance_between(Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

}  // namespace

std::string xml_text(std::string_view text) {
  // The last two are U+FFFE and U+FFFF, which XML forbids.
  static const std::vector<std::pair<std::string_view, std::string_view>> escapes{
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\xEF\xBF\xBE", " "}, {"\xEF\xBF\xBF", " "}};
  const std::string clean = printable(text);
  std::string escaped;
  for (std::string_view rest = clean; !rest.empty();) {
    const auto found =
        std::ranges::find_if(escapes, [&](const auto& escape) { return rest.starts_with(escape.first); });
    escaped += found == escapes.end() ? rest.substr(0, 1) : found->second;
    rest.remove_prefix(found == escapes.end() ? 1 : found->first.size());
  }
  return escaped;
}

std::string script_text(std::string_view json) {
  std::string text;
  for (const char letter : json) text += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  return text;
}

void Paragraphs::add(std::string_view text, const Style& style, std::string_view more) {
  for (std::string& line : wrap(text, style.font, width_)) {
    widest_ = std::max(widest_, width_of(line, style.font));
    lines_.push_back({std::move(line), more.empty() ? style.name : fmt::format("{} {}", style.name, more),
                      height_ + style.leading / 2 + (style.font.size + 1) / 3 + 1});
    height_ += style.leading;
  }
}

void Canvas::box(const Box& box, std::string_view classes, int radius) {
  add(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}" rx="{}"/>)", classes, box.left, box.top, box.width,
      box.height, radius);
}

void Canvas::dot(Point centre, int radius, std::string_view classes) {
  add(R"(<circle class="{}" cx="{}" cy="{}" r="{}"/>)", classes, centre.x, centre.y, radius);
}

void Canvas::text(Point baseline, std::string_view text, std::string_view classes) {
  add(R"(<text class="{}" x="{}" y="{}">{}</text>)", classes, baseline.x, baseline.y, xml_text(text));
}

void Canvas::text(Point top, const Paragraphs& paragraphs) {
  for (const Paragraphs::Line& line : paragraphs.lines_) text({top.x, top.y + line.baseline}, line.text, line.classes);
}

void Canvas::line(const std::vector<Point>& points, std::string_view classes, Tip tip) {
  constexpr int kCorner = 8;
  constexpr int kTip = 8;
  const Point last = points.back();
  const Point before = points.at(points.size() - 2);
  std::string path = fmt::format("M{} {}", points[0].x, points[0].y);
  for (size_t i = 1; i + 1 < points.size(); ++i) {
    const Point corner = points[i];
    const int radius =
        std::min({kCorner, distance_between(corner, points[i - 1]) / 2, distance_between(corner, points[i + 1]) / 2});
    const Point in = toward(corner, points[i - 1], radius);
    const Point out = toward(corner, points[i + 1], radius);
    path += fmt::format("L{} {}Q{} {} {} {}", in.x, in.y, corner.x, corner.y, out.x, out.y);
  }
  const Point end = toward(last, before, tip == Tip::None ? 0 : kTip);
  add(R"(<path class="{}" d="{}L{} {}"/>)", classes, path, end.x, end.y);
  const Point side{(last.y - end.y) / 2, (last.x - end.x) / 2};
  if (tip == Tip::Arrow) {
    add(R"(<path class="{} tip" d="M{} {}L{} {}L{} {}z"/>)", classes, last.x, last.y, end.x + side.x, end.y + side.y,
        end.x - side.x, end.y - side.y);
  }
  if (tip == Tip::Cross) add(R"(<path class="{} cross" d="M{} {}l10 10m0-10l-10 10"/>)", classes, end.x - 5, end.y - 5);
}

std::string colour(size_t index) {
  constexpr size_t kColours = 8;
  return fmt::format("c{}", index % kColours);
}

}  // namespace kr::drawing
