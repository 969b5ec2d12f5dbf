#include "report/render/strip.hpp"

#include <algorithm>

#include "report/render/frame.hpp"

namespace kr::drawing {
namespace {

constexpr int kGap = 10;  // Between columns.
constexpr int kLanePitch = 11;
constexpr int kAbove = 4;  // And below the words of a row.
constexpr int kFoldHeight = 15;
constexpr int kBaseline = kAbove + 13;

}  // namespace

Strip::Strip(const Story& story, std::vector<std::string> colours, int width)
    : story_(&story), colours_(std::move(colours)), width_(width) {
  int times = 0;
  int actors = 0;
  for (const Row& row : story.rows) {
    numbers_x_ = std::max(numbers_x_, kGap + width_of(Story::number(row), kAside.font));
    times = std::max(times, width_of(story.time(row), kAside.font));
  }
  for (const std::string& lane : story.lanes) actors = std::max(actors, width_of(lane, kLabel.font));
  times_x_ = numbers_x_ + kGap + times;
  actors_x_ = times_x_ + 2 * kGap + kLanePitch * static_cast<int>(story.lanes.size());
  words_x_ = actors_x_ + std::min(actors, (width - actors_x_) / 3) + kGap;
  for (const Row& row : story.rows) {
    const int height = row.kind == Row::Kind::Fold
                           ? kFoldHeight
                           : std::max({kBody.leading, actor_of(row).height(), words_of(row).height()}) + 2 * kAbove;
    boxes_.push_back({0, 0, width, height});
  }
}

Point Strip::dot_of(size_t row) const {
  return {times_x_ + kGap + kLanePitch / 2 + kLanePitch * static_cast<int>(story_->rows[row].lane),
          boxes_[row].top + kAbove + kBody.leading / 2};
}

Paragraphs Strip::actor_of(const Row& row) const {
  Paragraphs words(words_x_ - kGap - actors_x_);
  words.add(story_->lanes[row.lane], kLabel, "tinted");
  return words;
}

Paragraphs Strip::words_of(const Row& row) const {
  const bool is_refused = row.kind == Row::Kind::Refused;
  Paragraphs words(width_ - kGap - words_x_);
  words.add(row.remark.empty() ? row.text : fmt::format("{} ({})", row.text, row.remark),
            row.violates ? kStrong : kBody, is_refused ? "struck" : "");
  words.add(row.warning, kLabel, fmt::format("{} tinted", is_refused ? class_of(story_->tone) : "stale"));
  return words;
}

Paragraphs Strip::loop_words() const {
  Paragraphs words(width_ - actors_x_ - kGap);
  words.add(story_->loop, kLabel, "tinted");
  return words;
}

int Strip::room_above(size_t row) const {
  return 2 + (story_->rows[row].opens_loop ? loop_words().height() + 3 * kAbove : 0);
}

void Strip::draw_loop(Canvas& canvas) const {
  const std::vector<Row>& rows = story_->rows;
  const size_t first = std::ranges::find_if(rows, &Row::opens_loop) - rows.begin();
  if (first == rows.size()) return;
  const int top = boxes_[first].top - room_above(first) + kAbove;
  canvas.add(R"(<g class="loop {}">)", class_of(story_->tone));
  canvas.box({-kAbove, top, width_ + 2 * kAbove, boxes_.back().bottom() + kAbove - top}, "region", 8);
  canvas.text({actors_x_, top + kAbove + 1}, loop_words());
  canvas.add("</g>");
}

void Strip::draw_links(Canvas& canvas, size_t row) const {
  const Row& shown = story_->rows[row];
  if (shown.kind != Row::Kind::Step) return;
  const Point to = dot_of(row);
  const auto link = [&](size_t from, int aside, const std::string& classes) {
    const Point start{dot_of(from).x + aside, dot_of(from).y};
    canvas.line(start.x == to.x ? std::vector{start, to} : std::vector<Point>{start, {start.x, to.y}, to}, classes);
  };
  if (const auto cause = shown.cause ? story_->row_of(*shown.cause) : std::nullopt)
    link(*cause, 0, "arrow " + colours_[story_->rows[*cause].lane]);
  for (const size_t write : story_->step(shown).lacks) {
    if (const std::optional<size_t> missed = story_->row_of(write)) link(*missed, kAbove, "missed stale");
  }
}

void Strip::draw_row(Canvas& canvas, size_t index) const {
  const Row& row = story_->rows[index];
  const Box& box = boxes_[index];
  if (row.kind == Row::Kind::Fold) {
    const int level = box.centre().y;
    canvas.text({words_x_, level + 4}, row.text, "change");
    canvas.line({{words_x_ + width_of(row.text, kChange.font) + kGap, level}, {width_ - kGap, level}}, "wait");
    return;
  }
  std::string look = "card bare";
  if (!row.warning.empty()) look = "card stale";
  if (row.kind == Row::Kind::Refused) look = fmt::format("card marked faint {}", class_of(story_->tone));
  if (row.violates) look = "card marked bad";
  canvas.add(R"(<g class="step {}" data-row="{}">)", colours_[row.lane], index);
  canvas.box(box, look);
  canvas.text({numbers_x_, box.top + kBaseline}, Story::number(row), "aside end");
  canvas.text({times_x_, box.top + kBaseline}, story_->time(row), "aside end");
  canvas.dot(dot_of(index), 4, "tinted");
  canvas.text({actors_x_, box.top + kAbove + 1}, actor_of(row));
  canvas.text({words_x_, box.top + kAbove}, words_of(row));
  canvas.add("</g>");
}

void Strip::draw(Canvas& canvas) const {
  draw_loop(canvas);
  for (size_t row = 0; row < boxes_.size(); ++row) draw_links(canvas, row);
  for (size_t row = 0; row < boxes_.size(); ++row) draw_row(canvas, row);
}

}  // namespace kr::drawing
